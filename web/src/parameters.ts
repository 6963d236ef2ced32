/** A field for each upper-case constant. An empty field keeps the value that the rules give it. */

import { fill, find, make } from "./dom";

type Pairs = [name: string, value: string][];

const root = find("#parameters");
let fields = new Map<string, HTMLInputElement>();

export function showParameters(values: Pairs, settings: Pairs, onChange: (settings: Pairs) => void): void {
  // The fields stay in place while the names do, so that one keeps the focus as it is typed in.
  if (values.map(([name]) => name).join() !== [...fields.keys()].join()) {
    fields = new Map(values.map(([name]) => [name, make("input")]));
    fill(root, ...[...fields].map(([name, field]) => make("label", "", name, field)));
  }
  const changed = () =>
    onChange([...fields].flatMap(([name, { value }]): Pairs => (value.trim() ? [[name, value]] : [])));
  for (const [name, value] of values) {
    const field = fields.get(name);
    if (!field) continue;
    if (field !== document.activeElement) field.value = new Map(settings).get(name) ?? "";
    field.placeholder = value;
    field.size = Math.min(Math.max(value.length + 1, 4), 30);
    field.spellcheck = false;
    field.oninput = changed;
    field.onkeydown = (event) => {
      const step = { ArrowUp: 1n, ArrowDown: -1n }[event.key];
      const now = field.value.trim() || field.placeholder;
      if (!step || !/^-?\d+$/.test(now)) return;
      event.preventDefault();
      field.value = String(BigInt(now) + step);
      changed();
    };
  }
}
