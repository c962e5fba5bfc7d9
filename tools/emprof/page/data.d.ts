// The data that export/html.c puts in the page, and what the scripts make of it.
// Only the type check reads this file. Times are in nanoseconds.

type NamedCount = [name: string, count: number];

interface Summary {
  file: string;
  version: string;
  opcodes: number;
  calls: number;
  methods: [name: string, calls: number, opcodes: number, state: string, counts: string][];
  verbatim: string[]; // the names that are not in Java's form
  events: Decision[];
  stats: NamedCount[];
  countsStories: Record<string, string>;
}

interface Decision {
  kind: string;
  time: number;
  method: string | null;
  story: string;
  waited: number;
  duration: number;
  thread: number;
}

interface Compile extends Decision {
  kind: "compiled";
  step: string;
  inlines: number[];
  phases: NamedCount[];
}

type Site = [key: number, values: NamedCount[], other: number];

interface Details {
  why: string;
  step: string | null;
  file: string | null;
  size: number;
  copies: number;
  unloaded: boolean;
  sites: Site[];
  layout: number;
  source: number;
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

interface Method {
  index: number;
  name: string;
  calls: number;
  opcodes: number;
  share: number;
  state: string;
  counts: string;
  searched?: string;
  short?: string;
}

interface Column {
  key: "name" | "share" | "opcodes" | "calls" | "state";
  title: string;
  width?: number;
  isNumber?: boolean;
  cell?: HTMLElement;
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
