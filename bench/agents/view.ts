/** A snapshot of either product, in the one form that policies see. */

export interface Node {
  role: string;
  name: string;
  /** Its value, or its text. */
  text: string;
  states: string[];
  ref?: string;
  parent?: Node;
  children: Node[];
}

const head = /^(\S+?)(?: ("(?:[^"\\]|\\.)*"))?((?: \[[^\]]*\])*)(?:: (.*))?$/s;

export function parseNode(line: string, parent: Node | undefined): Node {
  const [, role = '', name = '""', marks = '', text = ''] = head.exec(line) ?? [];
  const states = Array.from(marks.matchAll(/\[([^\]]*)\]/g), ([, state = '']) => state);
  const ref = states.find((state) => state.startsWith('ref='))?.slice(4);
  const node = { role, name: JSON.parse(name), text, states, ref, parent, children: [] };
  parent?.children.push(node);
  return node;
}

export const labelOf = ({ name, text }: Node): string => (name || text).trim();

export const within = (node: Node): Node[] => [node, ...node.children.flatMap(within)];

/** All that it says. A name that is made of its content counts once. */
export const wordsOf = (node: Node): string =>
  (node.children.length > 0 ? node.children.map(wordsOf).join(' ') : [node.name, node.text].join(' '))
    .replace(/\s+/g, ' ')
    .trim();

export class View {
  readonly nodes: Node[];

  constructor(nodes: Node[]) {
    this.nodes = nodes.filter(({ role }) => !role.startsWith('/'));
  }

  get words(): string {
    return this.nodes
      .filter(({ parent }) => !parent)
      .map(wordsOf)
      .join(' ');
  }

  /** The groups of the first match in the page's words. */
  match(pattern: RegExp): string[] {
    return need(pattern.exec(this.words), pattern).slice(1);
  }

  all(role: string | RegExp, label?: string | RegExp): Node[] {
    const fits = (text: string, wanted: string | RegExp): boolean =>
      typeof wanted === 'string' ? text === wanted : wanted.test(text);
    return this.nodes.filter((node) => fits(node.role, role) && (label === undefined || fits(labelOf(node), label)));
  }

  one(role: string | RegExp, label?: string | RegExp, index = 0): Node {
    return need(this.all(role, label).at(index), `${role} ${label ?? ''}`);
  }

  /** What follows a node, in the order of the page. */
  after(node: Node): View {
    return new View(this.nodes.slice(this.nodes.indexOf(node) + 1));
  }
}

export function need<T>(value: T | null | undefined, what: unknown): T {
  if (value === undefined || value === null) throw new Error(`The snapshot does not show ${what}.`);
  return value;
}
