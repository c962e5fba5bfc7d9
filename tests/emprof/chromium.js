// Drives headless Chromium through its DevTools pipe, with real key and mouse input and no network.
"use strict";
const { spawn } = require("node:child_process");

const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

class Browser {
  /** What the page threw, or tried to fetch. @type {string[]} */
  errors = [];
  #waiting = new Map();
  #lastId = 0;
  #session;

  /** @param {string} folder for the browser's own files */
  constructor(folder) {
    const flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
      "--disable-background-networking", "--disable-component-update", "--disable-smooth-scrolling",
      "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", `--user-data-dir=${folder}`];
    this.process = spawn("chromium", process.getuid() === 0 ? [...flags, "--no-sandbox"] : flags,
      { stdio: ["ignore", "ignore", "inherit", "pipe", "pipe"] });
    let rest = "";
    this.process.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (rest + text).split("\0");
      rest = messages.pop();
      messages.forEach((message) => this.#receive(JSON.parse(message)));
    });
  }

  #receive({ id, method, params, result, error }) {
    if (method === "Runtime.exceptionThrown") this.errors.push(params.exceptionDetails.exception.description);
    if (method === "Log.entryAdded" && params.entry.level === "error") this.errors.push(params.entry.text);
    this.#waiting.get(id ?? method)?.[error ? "reject" : "resolve"](error ? new Error(error.message) : result);
  }

  /** @param {number | string} key the id of a call, or the name of an event */
  #await(key) {
    return new Promise((resolve, reject) => this.#waiting.set(key, { resolve, reject }));
  }

  /** @param {string} method @param {object} params */
  send(method, params = {}) {
    this.process.stdio[3].write(`${JSON.stringify({ id: ++this.#lastId, method, params, sessionId: this.#session })}\0`);
    return this.#await(this.#lastId);
  }

  async start() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.#session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log"]) await this.send(`${domain}.enable`);
  }

  /** @param {{width: number, height: number, isDark?: boolean}} screen */
  async setScreen({ width, height, isDark = false }) {
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: width < 600 });
    await this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: isDark ? "dark" : "light" }] });
  }

  /** @param {string} method @param {object} [params] */
  async #load(method, params) {
    await Promise.all([this.#await("Page.loadEventFired"), this.send(method, params)]);
  }

  /** @param {string} url */
  async open(url) {
    await this.#load("Page.navigate", { url: "about:blank" });
    await this.#load("Page.navigate", { url });
  }

  reload = () => this.#load("Page.reload");
  back = () => this.run(() => new Promise((done) => (addEventListener("popstate", () => done(), { once: true }), history.back())));

  /** Runs a function in the page. @param {Function} code @param {unknown[]} values */
  async run(code, ...values) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate",
      { expression: `(${code})(...${JSON.stringify(values)})`, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** Waits for the next frame, and so for scroll events. */
  settle = () => this.run(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

  /** @param {string} selector @returns {Promise<string[]>} */
  texts = (selector) => this.run((all) => [...document.querySelectorAll(all)].map((node) => node.textContent), selector);

  /** @param {"mouseMoved" | "mousePressed" | "mouseReleased"} type @param {number} x @param {number} y */
  mouse = (type, x, y) => this.send("Input.dispatchMouseEvent", { type, x, y, button: type === "mouseMoved" ? "none" : "left", clickCount: 1 });

  /** Clicks the first element that has these words. @param {string} selector */
  async click(selector, words = "") {
    const [x, y] = await this.run((all, text) => {
      const node = [...document.querySelectorAll(all)].find(({ textContent }) => textContent.includes(text));
      if (!node) throw new Error(`no ${all} with "${text}"`);
      node.scrollIntoView({ block: "nearest" });
      const box = node.getClientRects()[0];
      return [box.left + box.width / 2, box.top + box.height / 2];
    }, selector, words);
    await this.mouse("mousePressed", x, y);
    await this.mouse("mouseReleased", x, y);
    await this.settle();
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      // A button is pressed only by a key that types something.
      for (const type of ["keyDown", "keyUp"])
        await this.send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode: KEY_CODES[key], text: key === "Enter" ? "\r" : "" });
      await this.settle();
    }
  }

  /** Replaces what a box holds. @param {string} selector @param {string} text */
  async type(selector, text) {
    await this.run((box) => (document.querySelector(box).focus(), document.querySelector(box).select()), selector);
    await this.send("Input.insertText", { text });
  }

  close() {
    this.#session = undefined;
    this.send("Browser.close");
  }
}

module.exports = { Browser };
