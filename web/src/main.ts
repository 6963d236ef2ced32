/** Ties the panels to the user's work: whatever changes, what depends on it is asked for again. */

import { type Example, type Setup, examples } from "./api";
import { copy, fill, find, make } from "./dom";
import { Editor } from "./editor";
import { Formula } from "./formula";
import { Panel, explain } from "./panel";
import { showParameters } from "./parameters";
import { Position } from "./position";
import { TableView } from "./table";
import { BLANK, FIRST, type Work, fromLink, restore, save, toLink } from "./work";

/** How long typing must pause before work begins, in milliseconds. */
const PAUSE = 350;

let work = restore() ?? FIRST;
const due = new Set<"rules" | "table" | "position">();
let timer = 0;
let round = 0;

const notice = find("#notice");
const misere = find<HTMLInputElement>("#misere");
const to = find<HTMLInputElement>("#to");
const columns = find<HTMLInputElement>("#columns");
const input = find<HTMLInputElement>("#input");
const rules = new Panel("#rules");
const tablePanel = new Panel("#table");
const formula = new Formula();
const editor = new Editor(find("#editor"), work.rules, (text) => change({ rules: text }, "rules"));
const table = new TableView((picked) => {
  input.value = picked;
  change({ position: picked }, "position", 0);
});
const position = new Position(table);

function setup(): Setup {
  return { rules: work.rules, settings: work.settings, misere: work.misere };
}

function change(changes: Partial<Work>, what: "rules" | "table" | "position", pause = PAUSE): void {
  work = { ...work, ...changes };
  notice.textContent = save(work) ? "" : "This browser doesn't keep your work: copy a link to it.";
  due.add(what);
  round += 1;
  if (what === "rules") [rules, formula].forEach((part) => part.stop());
  if (what !== "position") tablePanel.stop();
  if (what !== "table") position.stop();
  clearTimeout(timer);
  timer = window.setTimeout(() => void refresh(), pause);
}

async function refresh(): Promise<void> {
  const mine = round;
  if (due.has("rules")) {
    const values = await rules.ask("parameters", setup(), refresh);
    if (mine !== round) return;
    // Settings stay in view when the rules fail, as one of them may be the cause.
    if (values ?? work.settings.length)
      showParameters(values ?? work.settings, work.settings, (settings) => change({ settings }, "rules"));
    if (!values) return;
    due.add("table").add("position");
    void formula.guess(setup());
  }
  if (due.has("table")) void tabulate();
  if (due.has("position")) void position.show(setup(), work.position);
  due.clear();
}

async function tabulate(): Promise<void> {
  const width = Math.floor(Number(work.columns));
  const request = { setup: setup(), to: work.to, columns: width >= 1 ? Math.min(width, 1000) : null };
  const reply = await tablePanel.ask("table", request, tabulate);
  if (!reply) return;
  to.placeholder = reply.to;
  columns.placeholder = String(reply.scales?.[1].count ?? "");
  find("#fold").hidden = !reply.folded;
  table.show(reply);
}

function open(next: Work): void {
  const isReplaced = next.rules !== work.rules && work.rules !== FIRST.rules;
  if (next.rules !== work.rules) editor.replace(next.rules);
  [misere.checked, to.value, columns.value, input.value] = [next.misere, next.to, next.columns, next.position];
  change(next, "rules", 0);
  if (isReplaced) notice.textContent = "Undo in the editor brings your earlier rules back.";
}

async function openLink(): Promise<void> {
  const fragment = location.hash;
  if (!fragment) return;
  // From here on a reload keeps the user's edits, and doesn't go back to the link.
  history.replaceState(null, "", "/");
  try {
    open(await fromLink(fragment));
  } catch {
    notice.textContent = "That link is damaged or cut short, so your own work is shown.";
  }
}

function offer(catalogue: Example[]): void {
  const menu = find<HTMLSelectElement>("#examples");
  menu.append(
    ...catalogue.map(({ name, summary }) => Object.assign(make("option", "", `${name}: ${summary}`), { value: name })),
  );
  menu.onchange = () => {
    const example = catalogue.find(({ name }) => name === menu.value);
    if (example) open({ ...BLANK, rules: example.rules, settings: example.settings, position: example.position });
    menu.value = "";
  };
}

Panel.onFault = (fault) => {
  fill(find("#fault"), fault && explain(fault));
  // The editor may be in the middle of the update that led here.
  queueMicrotask(() => editor.underline(fault));
};
misere.onchange = () => change({ misere: misere.checked }, "rules", 0);
to.oninput = columns.oninput = () => change({ to: to.value, columns: columns.value }, "table");
input.oninput = () => change({ position: input.value }, "position");
find("#share").onclick = () => void copy(toLink(work), find("#share"));
window.onhashchange = () => void openLink();

open(work);
await openLink();
offer(await examples());
