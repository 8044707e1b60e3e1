/** The lab: pick data and a rule, press Run, and watch. */

import { drawChart, loadPlotly } from "./chart.js";
import { fill, h } from "./dom.js";
import { drawPlane } from "./plane.js";
import { language, number, setLanguage, t, useCatalogue } from "./words.js";

const setup = await (await fetch("api/setup")).json();
const $ = (id) => document.getElementById(id);
const typed = { data: setup.opened, rule: "adaline", learning_rate: setup.opened === "oblique" ? "0.005" : "auto" };
let [data, run, mseOnly, latest] = [null, null, false, 0];

/** The server's answer, or null if it refused or a later question has been asked since. */
async function ask(route, settings) {
  const mine = ++latest;
  const body = JSON.stringify({ data: typed.data, settings, language });
  const reply = await fetch(`api/${route}`, { method: "POST", body, headers: { "Content-Type": "application/json" } })
    .then((response) => response.json())
    .catch(() => ({ error: { [language]: t("offline") } }));
  if (mine !== latest) return null;
  if (reply.error) fill($("summary"), h("p", { class: "error" }, reply.error[language]));
  return reply.error ? null : reply;
}

function control(name, label, options) {
  const attributes = { id: name, title: t(`help.${name}`), oninput: (event) => (typed[name] = event.target.value) };
  const input = options
    ? h("select", attributes, options.map(([value, text]) => h("option", { value, selected: value === typed[name] }, text)))
    : h("input", { ...attributes, type: "text", value: typed[name] });
  return h("label", { class: "field" }, label, input);
}

async function openData() {
  [data, run] = [await ask("data"), null];
  if (!data) return;
  for (const name of ["max_epochs", "min_error"]) $(name).value = typed[name] = data.preset[name] ?? "";
  for (const id of ["weights", "epoch"]) fill($(id));
  $("curves").style.visibility = "hidden";
  fill($("summary"), h("p", {}, t("invite")));
  drawPlane($("plane"), data);
}

async function start(sameSeed) {
  const names = ["rule", "learning_rate", "max_epochs", "min_error", ...(sameSeed ? ["seed"] : [])];
  fill($("summary"), h("p", {}, t("running")));
  const reply = await ask("run", Object.fromEntries(names.map((name) => [name, typed[name] || null])));
  if (!reply) return;
  run = reply;
  $("seed").value = typed.seed = String(run.seed);
  fill($("summary"), [...run.summary, run.diagnosis.message].map((line) => h("p", {}, line)));
  showCurves();
  const [began, count] = [performance.now(), run.frames.layers.length];
  (function play() {
    const share = Math.min(1, (performance.now() - began) / Math.min(3000, 300 * count));
    if (run !== reply) return;
    showFrame(Math.floor(share ** 2 * (count - 1)));
    if (share < 1) requestAnimationFrame(play);
  })();
}

function showCurves() {
  $("mse-only").setAttribute("aria-pressed", mseOnly);
  $("curves").style.visibility = run ? "" : "hidden";
  if (run) drawChart($("curves"), mseOnly ? run.mse_curve : run.curves);
}

function showFrame(index) {
  const layer = run.frames.layers[index];
  drawPlane($("plane"), data, layer);
  fill($("epoch"), t("epoch_of", { epoch: run.frames.epochs[index], epochs: run.epochs }));
  const cells = (tag, values) => values.map((value) => h(tag, {}, value));
  fill(
    $("weights"),
    h("tr", {}, cells("th", ["", ...run.inputs, t("bias"), t("threshold")])),
    layer.map((w, k) =>
      h("tr", {}, h("th", {}, layer.length > 1 ? run.outputs[k] : t("weights")), cells("td", [...w, -w.at(-1)].map((v) => number(v)))),
    ),
  );
}

function build() {
  const other = language === "fr" ? "en" : "fr";
  const translate = () => {
    setLanguage(other);
    build();
    if (run) start(true);
    else openData();
  };
  const submit = (event) => {
    event.preventDefault();
    start(typed.pinned);
  };
  const toggle = () => {
    mseOnly = !mseOnly;
    showCurves();
  };
  fill(
    document.body,
    h("header", {}, h("h1", {}, "neuronlab"), h("p", {}, t("tagline")), h("button", { id: "language", lang: other, title: t("language"), onclick: translate }, other.toUpperCase())),
    h("main", {},
      h("section", { class: "card wide" },
        h("form", { class: "row", "aria-label": t("experiment"), onsubmit: submit },
          control("data", t("data"), setup.datasets.map((name) => [name, t(`datasets.${name}`) ?? name])),
          control("rule", t("labels.rule"), setup.rules.map((name) => [name, t(`rule_${name}`)])),
          ["learning_rate", "max_epochs", "min_error", "seed"].map((name) => control(name, t(`labels.${name}`))),
          h("label", {}, h("input", { id: "pin", type: "checkbox", checked: typed.pinned, onchange: (event) => (typed.pinned = event.target.checked) }), t("pin_seed")),
          h("button", { id: "run", class: "primary" }, t("run")),
        ),
        h("div", { id: "summary", role: "status" }),
      ),
      h("section", { class: "card" }, h("div", { class: "row spread" }, h("h2", {}, t("plane")), h("span", { id: "epoch" })), h("canvas", { id: "plane" }), h("table", { id: "weights" })),
      h("section", { class: "card" },
        h("div", { class: "row spread" }, h("h2", {}, t("curves")), h("button", { id: "mse-only", onclick: toggle }, t("mse_only"))),
        h("div", { id: "curves", class: "chart" }),
      ),
    ),
  );
  $("data").addEventListener("change", openData);
  $("seed").addEventListener("input", () => ($("pin").checked = typed.pinned = Boolean(typed.seed)));
}

useCatalogue(setup.words);
build();
await openData();
loadPlotly();
