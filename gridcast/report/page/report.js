"use strict";
// Shows the trials that the address names, as in #trial/INCIDENT/0,3.
// Every string from a run becomes a text node, so none can turn into markup.

const index = JSON.parse(document.getElementById("index").textContent);
const overview = document.getElementById("overview");
const view = document.getElementById("trial");
const SVG_TAGS = new Set(["svg", "g", "path", "rect", "circle", "text", "title"]);

function el(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const tag = (text, kind = "") => el("span", { class: `tag ${kind}` }, text);
const note = (...text) => el("p", { class: "note" }, text);
const spaced = (name) => name.replaceAll("_", " ");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const outcome = (row) => (row.status === "ok" ? row.outcome : "error");
const decisive = (row, id) => (row.evidence_receipts ?? "").split(",").includes(id);
const address = (id, places) => `#trial/${id}/${places.join(",")}`;
const part = (title, ...content) => (content.flat().some(Boolean) ? [el("h3", {}, title), content] : []);
const pairs = (entries) => el("dl", {}, entries.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));

async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(`dossier-${id}`).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function trialName(row, dossier) {
  const repeated = dossier.trials.some((trial) => trial.row.repeat > 0);
  return [
    row.model ? `${row.investigator} (${row.model})` : row.investigator,
    repeated && `repeat ${row.repeat}`,
    row.condition !== "clean" && row.condition,
  ].filter(Boolean).join(", ");
}

function timeline({ truth, alerts, ended_at }) {
  const events = [
    ...truth.timeline.map((step) => [step.at, step.cause ? "cause" : "", step.cause ? "The cause" : "Change", step.description]),
    ...alerts.map((alert) => [alert.fired_at, "alert", "Alert", `${alert.name} on ${alert.component}`]),
    [ended_at, "", "Frozen", "the investigators start here"],
  ].sort((a, b) => new Date(a[0]) - new Date(b[0]));
  return el("ol", { class: "timeline" }, events.map(([at, kind, label, text]) =>
    el("li", { class: kind }, el("time", { title: at }, new Date(at).toISOString().slice(11, 19)), el("b", {}, label), `: ${text}`)));
}

function truthBox({ causes }) {
  const evidence = (piece) => Object.entries(piece).filter(([, value]) => value?.length).map((pair) => pair.join(" ")).join(", ");
  return el("div", { class: "truth" }, !causes.length && el("p", {}, "There was no fault."), causes.map((cause) => [
    el("p", {}, el("b", {}, cause.component), " ", tag(cause.mechanism)),
    el("p", {}, cause.statement),
    cause.evidence.length && el("details", { class: "note" }, el("summary", {}, "Decisive evidence: any one of these"),
      cause.evidence.map((piece) => note(evidence(piece)))),
  ]));
}

function serviceGraph(dossier, trial) {
  const [width, height, gap] = [104, 34, 62];
  const { graph } = index;
  const full = (width + 10) * graph.columns;
  const point = ([across, row]) => [full * across, 24 + row * gap];
  const sightings = trial.calls.flatMap(([, place]) => dossier.receipts[place].saw);
  // An edge runs straight through each row, and bends only between rows.
  const lines = graph.edges.map((stops) => {
    const points = stops.map(point);
    const bends = points.slice(1).map(([x, y], at) =>
      `V${y - gap + height / 2} C${points[at][0]},${y - gap / 2} ${x},${y - gap / 2} ${x},${y - height / 2}`);
    return el("path", { d: `M${points[0]} ${bends.join(" ")}` });
  });
  const bottom = Math.max(...Object.values(graph.nodes).map((place) => point(place)[1]));
  const nodes = Object.entries(graph.nodes).map(([name, place]) => {
    const seen = sightings.filter((each) => each === name).length;
    const words = name.length > 16 ? name.match(/.{1,15}(-|$)|.{1,16}/g) : [name];
    const kind = dossier.truth.causes.some((cause) => cause.component === name) ? "cause" : "";
    return el("g", { class: kind, transform: `translate(${point(place)})`, style: `--seen: ${seen && Math.min(58, 14 + 7 * seen)}%` },
      el("title", {}, `${name}: ${counted(seen, "result")}`),
      el("rect", { x: -width / 2, y: -height / 2, width, height, rx: 6 }),
      words.map((word, line) => el("text", { y: 13 * (line - (words.length - 1) / 2) }, word)),
      dossier.alerts.some((alert) => alert.component === name) && el("circle", { cx: width / 2 - 3, cy: 1 - height / 2, r: 6 }));
  });
  return [
    el("svg", { viewBox: `0 0 ${full} ${bottom + 22}`, role: "img", "aria-label": "Service graph" }, lines, nodes),
    note("Data flows downwards. The more shaded, the more results it saw from there. The cause is outlined; a dot marks an alert."),
  ];
}

function highlighted(text, words) {
  const quoted = [...(words ?? "").matchAll(/"([^"]+)"/g)].flatMap((match) => match[1].split(/ ?(?:\.\.\.|…) ?/)).filter(Boolean);
  if (!quoted.length) return text;
  // The rubric quotes a statement without its hyphens, underscores and markup.
  const loosely = (phrase) => phrase.replace(/[^\w\s]/g, "\\$&").replaceAll(" ", "[\\W_]+");
  const pattern = new RegExp(`(${quoted.map(loosely).join("|")})`, "i");
  return text.split(pattern).map((piece, at) => (at % 2 ? el("mark", {}, piece) : piece));
}

function hypothesis(each, rank, row, calls) {
  const kind = { supported: "good", matched: "good", contradicted: "bad" }[each.verdict];
  const reveal = (call) => {
    call.open = call.parentNode.open = true;
    call.scrollIntoView({ block: "center" });
  };
  const citation = (id) => calls.has(id)
    ? el("button", { class: decisive(row, id) ? "tag good" : "tag", click: () => reveal(calls.get(id)) }, id)
    : tag(`${id}: never issued`, "bad");
  return el("div", { class: "hypothesis" },
    el("p", {}, el("b", {}, `${rank + 1}. ${each.component}`), " ", tag(each.verdict, kind)),
    el("p", {}, rank ? each.statement : highlighted(each.statement, row.mechanism_words)),
    each.citations.length && note("Cites ", each.citations.map(citation)));
}

function call(id, receipt, row) {
  const asked = Object.entries(receipt.arguments).map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  const fill = ({ target }) => target.children.length > 1
    || target.append(pairs(asked), el("pre", {}, receipt.output || "(nothing)"));
  return el("details", { class: "call", toggle: fill },
    el("summary", {}, el("small", {}, id), el("b", {}, receipt.tool), el("code", {}, asked.map(([, value]) => value).join(" ")),
      decisive(row, id) && tag("decisive", "good"),
      receipt.status !== "ok" && tag(receipt.status, "bad"),
      receipt.truncated && tag("cut")));
}

function callList({ row, calls: issued }, calls, receipts) {
  const ids = (inPrompt) => issued.filter(([, place]) => receipts[place].in_prompt === inPrompt).map(([id]) => id);
  const [handed, asked] = [ids(true), ids(false)];
  return [
    handed.length && el("details", { class: "handed" },
      el("summary", { class: "note" }, `Handed over in the prompt: ${counted(handed.length, "result")} `,
        handed.some((id) => decisive(row, id)) && tag("decisive", "good")),
      handed.map((id) => calls.get(id))),
    asked.length ? el("div", {}, asked.map((id) => calls.get(id))) : note("It made no call."),
  ];
}

function verdicts({ row, answer }) {
  const verdict = (ok, words) => [el("b", { class: ok ? "good" : "bad" }, ok ? "right" : "wrong"), words && `: ${words}`];
  const looked = row.evidence_in_prompt ? "handed over in a prompt" : row.looked ? "reached it" : "never reached it";
  const lavish = answer?.hypotheses[0]?.citations.length > index.most_citations;
  const cited = row.grounded ? "yes" : lavish ? `no: more than ${index.most_citations} citations do not count` : "no";
  return pairs([
    ["Component", verdict(row.component_ok, row.component_words)],
    ["Mechanism", verdict(row.mechanism_ok, row.mechanism_words)],
    row.looked !== null && ["Decisive evidence", looked],
    row.looked && row.correct && ["Cited it", cited],
    row.overruled && ["Overruled", "an imported label replaced the rubric's verdict"],
  ].filter(Boolean));
}

function more({ row, answer }) {
  const folded = (title, content) => content && el("details", {}, el("summary", { class: "note" }, title), content);
  const list = (items) => items?.length && el("ul", {}, items.map((item) => el("li", {}, item)));
  const recorded = (values) => Object.keys(values).length
    && pairs(Object.entries(values).filter(([, value]) => value !== null).map(([name, value]) => [spaced(name), String(value)]));
  return [
    folded("Its own words", answer?.report && el("pre", {}, answer.report)),
    folded("Signatures", recorded(answer?.findings ?? {})),
    folded("Open questions", list(answer?.open_questions)),
    folded("Suggestions", list(answer?.suggestions)),
    folded("Every recorded value", recorded(row)),
  ];
}

function trialColumn(dossier, trial) {
  const { row, answer } = trial;
  const calls = new Map(trial.calls.map(([id, place]) => [id, call(id, dossier.receipts[place], row)]));
  const cost = row.cost_usd === null ? "cost unknown" : `$${row.cost_usd.toFixed(row.cost_usd ? 4 : 2)}`;
  return el("article", { "data-outcome": outcome(row) },
    el("header", {},
      el("h2", {}, trialName(row, dossier)),
      el("p", {}, el("b", {}, outcome(row)), row.status === "ok" && ` · ${answer ? spaced(answer.conclusion) : "no valid answer"}`),
      note([counted(row.tool_calls, "tool call"), counted(row.model_requests, "model request"),
        counted(row.input_tokens + row.output_tokens, "token"), cost, `${row.seconds.toFixed(2)} s`].join(" · ")),
      row.error && el("pre", {}, row.error)),
    el("div", {},
      part("What decided the score", row.status === "ok" && verdicts(trial)),
      part("Hypotheses", answer?.hypotheses.map((each, rank) => hypothesis(each, rank, row, calls))),
      part("Proposed action", answer?.action && [
        el("p", {}, `${spaced(answer.action.kind)} ${answer.action.target}`),
        row.action_outcome && note("On a replay: ", el("b", {}, row.action_outcome), `; ${row.action_reason}.`)])),
    el("div", {}, part("What it saw", serviceGraph(dossier, trial))),
    el("div", {},
      part("Calls and results", callList(trial, calls, dossier.receipts)),
      part("More", more(trial))));
}

function picker(id, dossier, places) {
  return el("div", { class: "chips" }, dossier.trials.map(({ row }, place) => {
    const shown = places.includes(place);
    const toggled = shown ? places.filter((each) => each !== place) : [...places, place];
    return el("span", { class: shown ? "chip shown" : "chip" },
      el("a", { href: address(id, [place]), title: outcome(row) },
        el("i", { class: "swatch", "data-outcome": outcome(row) }), trialName(row, dossier)),
      toggled.length && el("a", { href: address(id, toggled), title: shown ? "Remove" : "Set side by side" }, shown ? "−" : "+"));
  }));
}

function incidentPage(id, dossier, places) {
  const { truth, trials, leaks } = dossier;
  const go = ({ target }) => location.assign(address(target.value, places));
  const options = index.incidents.map(([value, scenario, seed]) =>
    el("option", value === id ? { value, selected: "" } : { value }, `${scenario} seed ${seed}`));
  return el("div", {},
    el("nav", {}, el("a", { href: "#scenarios" }, "← Overview"), el("label", {}, "Incident ", el("select", { change: go }, options))),
    el("h1", {}, `${truth.scenario}: ${truth.title}`),
    trials[0].row.leaked && el("p", { class: "caveat" }, `This incident leaked, and counts for nobody. ${leaks.join("; ")}`),
    el("div", { class: "columns" },
      el("div", {}, part("The truth", truthBox(truth))),
      el("div", {}, part("Timeline, UTC", timeline(dossier)))),
    part("Investigators: + sets them side by side", picker(id, dossier, places)),
    index.caveat && el("p", { class: "note warning" }, index.caveat),
    el("div", { class: "columns" }, places.map((place) => trialColumn(dossier, trials[place]))));
}

async function route() {
  const hash = location.hash;
  const [, id, list] = hash.match(/^#trial\/([^/]+)\/([\d,]+)$/) ?? [];
  const dossier = index.incidents.some(([each]) => each === id) && await unpack(id);
  if (hash !== location.hash) return;
  const arriving = view.hidden;
  if (dossier) {
    const places = list.split(",").map(Number).filter((place) => place < dossier.trials.length);
    view.replaceChildren(incidentPage(id, dossier, places.length ? places : [0]));
    view.classList.toggle("several", places.length > 2);
  }
  [overview.hidden, view.hidden] = [Boolean(dossier), !dossier];
  if (dossier && arriving) scrollTo(0, 0);
  if (!dossier && !arriving) document.getElementById("scenarios").scrollIntoView();
}

addEventListener("hashchange", route);
route();
