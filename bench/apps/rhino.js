// rhino.js ROUNDS: parses and evaluates formulas, and works on text, JSON and arrays.
'use strict';

/** @typedef {number | {operator: string, left: Formula, right: Formula}} Formula */

let seed = 1;

/** @type {(limit: number) => number} */
const below = limit => (seed = seed * 16807 % 2147483647) % limit;

/** @type {(depth: number) => string} */
const formula = depth =>
    depth == 0 ? String(below(100)) : `(${formula(depth - 1)} ${'+-*'[below(3)]} ${formula(below(depth))})`;

/** @type {(tokens: string[]) => Formula} */
function parse(tokens) {
    const token = tokens.shift();
    if (token != '(')
        return Number(token);
    const node = {left: parse(tokens), operator: String(tokens.shift()), right: parse(tokens)};
    tokens.shift();
    return node;
}

/** @type {Object<string, (a: number, b: number) => number>} */
const operators = {'+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b % 10007};

/** @type {(node: Formula) => number} */
const evaluate = node =>
    typeof node == 'number' ? node : operators[node.operator](evaluate(node.left), evaluate(node.right));

/** @type {(text: string) => string} */
function commonest(text) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    text.replace(/[()]/g, '').split(/\s+/).forEach(word => counts.set(word, (counts.get(word) || 0) + 1));
    return Array.from(counts).sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, 9).join(';');
}

/** @type {(limit: number) => number} */
function countPrimes(limit) {
    const prime = new Array(limit).fill(true);
    for (let i = 2; i * i < limit; i++)
        for (let j = i * i; prime[i] && j < limit; j += i)
            prime[j] = false;
    return prime.filter(Boolean).length - 2;
}

let sum = 0;
for (let round = 0; round < Number(arguments[0]); round++) {
    let text = formula(9);
    let copy = JSON.parse(JSON.stringify(parse(text.match(/\d+|\S/g) || [])));
    // Now and then, Rhino compiles a new script.
    let direct = round % 50 == 0 ? new Function('return ' + formula(4))() : 0;
    let line = [evaluate(copy), direct, commonest(text), countPrimes(500 + below(500))].join();
    sum = line.split('').reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, sum);
    if ((round & (round - 1)) == 0)
        print(round, line);
}
print('checksum', sum);
