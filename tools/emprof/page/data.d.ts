// The data that export/html.c puts in the page, and what the scripts make of it.
// Only the type check reads this file. Times are in nanoseconds.

type NamedCount = [name: string, count: number];

interface Summary {
  file: string;
  version: string;
  opcodes: number;
  charged?: number; // of the whole run, though the page may have only one of its methods
  calls: number;
  time: number;
  methods: [
    name: string, version: string, calls: number, opcodes: number, time: number,
    state: string, counts: string, step: string | null, unloaded: boolean, charged?: number,
  ][];
  verbatim: string[]; // the names that are not in Java's form
  events: Decision[];
  steps: Step[];
  stats: NamedCount[];
  notes: string[];
  countsStories: Record<string, string>;
  steering: string | null; // what was held and promoted, and what the compilers cost
}

interface Decision {
  index: number;
  kind: string;
  time: number;
  method: string | null;
  step: string | null;
  story: string;
  waited: number;
  duration: number;
  thread: number;
  profiles?: number; // of a purge
  forecast?: string; // of a compile: what the policy expected, and what came of it
  compile?: Compile;
}

interface Compile {
  phases: NamedCount[];
  calls: number; // call sites, those within inlined callees too
  inlined: number; // callees, of which a virtual call may have several
  callees: number; // a line of data-callees, or -1
  calleesLost: number;
}

type Callee = [name: string, depth: number, line: number, refusal: string | null];

interface Step {
  name: string;
  time: number;
  compiles: number;
  compiling: number;
  forecast: string | null;
}

type Site = [key: number, line: number, callee: string | null, values: NamedCount[], other: number];

// The other end is a method's index, or the name of one that the page does not have.
type Arc = [other: number | string, line: number, calls: number, kind: string, isPartial: boolean];

interface Details {
  why: string;
  file: string | null;
  size: number;
  copies: number;
  allocated?: number; // bytes; absent if they were not counted
  copied?: number; // likewise, by bulk copies such as System.arraycopy
  times: NamedCount[];
  sites: Site[];
  layout: number;
  source: number;
  callers?: Arc[]; // only if the host gave call sites
  unexplained?: number;
  callees?: Arc[];
}

type Line = [line: number, runs: number, opcodes: number];

// The details of a method whose edges or blocks were counted.
interface Flow extends Details {
  blocks: [runs: number, first: number, last: number, instructions: number, line: number][];
  edges: number[];
  lines: Line[];
}

interface Layout {
  width: number;
  height: number;
  nodes: [id: number, x: number, y: number][];
  edges: [index: number, x: number, y: number, ...points: number[]][];
}

interface Work {
  name: string;
  calls: number;
  opcodes: number;
  charged: number; // the part of the opcodes that is an estimate of the work it led to in excluded code
  time: number;
  share: number;
  counts: string;
}

interface Method extends Work {
  index: number;
  version: string;
  state: string;
  step: string | null;
  unloaded: boolean;
}

// A class or a package.
interface Group extends Work {
  members: Method[];
}

// What the panel shows: part of the address, such as {method, version}, {class} or {event, last}.
type Place = Record<string, string>;

// What a search looks in, in lower case.
interface Searched {
  name: string; // with no parameters
  signatures: string; // as shown and as in the file, with no spaces
  tags: string[];
}

interface Column<T> {
  key: string;
  title: string;
  width?: number;
  isNumber?: boolean;
  room?: "medium" | "wide"; // a list that is narrower leaves it out
  value: (item: T) => string | number;
  cell: (item: T) => HTMLElement;
}

interface View<T> {
  key: string;
  title: string;
  items: () => T[];
  columns: Column<T>[];
  sort: string; // a column's key, after "-" if it falls
  place: (item: T) => Place;
  searched: (item: T) => Searched;
}

type Span = [start: number, end: number];

interface Mark {
  colour: string;
  event: Decision;
  start: number;
  end: number;
}

interface Lane {
  title: string;
  marks: Mark[];
}

type Attributes = Record<string, string | number>;

// Arrays are flattened, and what is empty or false is left out.
type Child = Node | string | false | null | undefined | Child[];
