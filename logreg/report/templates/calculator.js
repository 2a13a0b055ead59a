// One case through the model: the twin of Model.explain, tested against it.
// A value is a number (NaN if unknown) or the position of a level. `designColumns` is generated.

const sum = (numbers) => numbers.reduce((total, x) => total + x, 0);
const otherwise = (first, second) => (Number.isNaN(first) ? second : first);
const expit = (logOdds) => 1 / (1 + Math.exp(-logOdds));

function designRow(model, values) {
  const columns = designColumns(values).flatMap(([height, position, width]) =>
    Array.from({ length: width }, (_, at) => (at === position ? height : 0)),
  );
  return model.kept.map((at) => (at ? columns[at - 1] : 1));
}

// From each equation's linear predictor to each output, with its slope in each of them.
const FAMILIES = {
  gaussian: ([eta]) => [[eta, [1]]],
  multinomial(etas) {
    const odds = [0, ...etas].map((eta) => Math.exp(eta - Math.max(0, ...etas)));
    const chances = odds.map((ratio) => ratio / sum(odds));
    return chances.map((own, k) => [own, chances.map((other, at) => own * (+(at === k) - other)).slice(1)]);
  },
  ordinal(etas) {
    const cuts = [Infinity, ...etas, -Infinity];
    return cuts.slice(1).map((lower, k) => [
      expit(cuts[k]) * expit(-lower) * -Math.expm1(lower - cuts[k]),
      etas.map((eta, at) => (+(at === k - 1) - +(at === k)) * expit(eta) * expit(-eta)),
    ]);
  },
};

function variance(gradient, triangle) {
  let total = 0;
  for (let i = 0, at = 0; i < gradient.length; i++) {
    for (let j = 0; j <= i; j++) total += (i === j ? 1 : 2) * gradient[i] * gradient[j] * triangle[at++];
  }
  return Math.abs(total);
}

// For each class, or for a numeric outcome: the estimate and its interval, by the delta method.
function predict(model, values) {
  const row = designRow(model, values);
  const etas = model.positions.map((equation) => sum(equation.map((at, column) => model.theta[at] * row[column])));
  return FAMILIES[model.family](etas).map(([estimate, slopes]) => {
    const gradient = model.theta.map(() => 0);
    model.positions.forEach((equation, k) => equation.forEach((at, column) => (gradient[at] += slopes[k] * row[column])));
    const reach = model.covariance ? model.critical * Math.sqrt(variance(gradient, model.covariance)) : NaN;
    if (!model.classes.length) return { estimate, low: estimate - reach, high: estimate + reach };
    const p = Math.min(Math.max(estimate, 1e-15), 1 - 1e-15);
    const [middle, half] = [Math.log(p / (1 - p)), reach / (p * (1 - p))];
    return { estimate, low: expit(middle - half), high: expit(middle + half) };
  });
}

function decide(model, outputs) {
  const chances = outputs.map((output) => output.estimate);
  return chances.length === 2 ? +(chances[1] >= model.threshold) : chances.indexOf(Math.max(...chances));
}

// The sentences come with the model, in the report's language.
const fill = (template, parameters) => template.replace(/\{(\w+)\}/g, (_, name) => parameters[name]);

function percent(share, words) {
  const edge = 100 * Math.min(share, 1 - share);
  if (edge < 0.01) return share < 0.5 ? words.tiny : words.huge;
  return `${(100 * share).toFixed(edge >= 9.95 ? 0 : edge >= 0.1 ? 1 : 2)}%`;
}

function number(amount) {
  const digits = Math.abs(amount) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 };
  return amount.toLocaleString("en", digits).replace("-", "−");
}

function showCase(form, model) {
  const { words } = model;
  const fields = [...form.elements];
  const values = fields.map((field, at) => (model.variables[at].levels ? field.selectedIndex : parseFloat(field.value)));
  const names = (test) => model.variables.filter(test).map((variable) => variable.name).join(words.comma);
  const lacking = names(
    (variable, at) =>
      fields[at].validity.badInput ||
      (Number.isNaN(values[at]) ? variable.fill === null : Math.abs(values[at] - variable.centre) > variable.reach),
  );
  const outside = names((variable, at) => values[at] < variable.low || values[at] > variable.high);
  const outputs = lacking ? [] : predict(model, values);
  const shown = model.classes.length ? (share) => percent(share, words) : number;
  for (const place of form.querySelectorAll("[data-output]")) {
    const output = outputs[place.dataset.output];
    place.hidden = !output;
    if (!output) continue;
    Object.assign(place.dataset, output);
    place.querySelector("strong").textContent = shown(output.estimate);
    if (model.covariance) {
      const ends = { low: shown(output.low), high: shown(output.high) };
      place.querySelector("small").textContent = fill(words.interval, ends);
    }
  }
  for (const place of form.querySelectorAll("[data-decision]")) {
    place.hidden = +place.dataset.decision !== decide(model, outputs);
  }
  form.querySelector("#calculator-note").textContent = lacking
    ? fill(words.lacking, { columns: lacking })
    : outside && fill(words.outside, { columns: outside });
}

const calculator = document.getElementById("calculator");
if (calculator) {
  const model = JSON.parse(document.getElementById("model").textContent);
  model.covariance &&= new Float64Array(Uint8Array.from(atob(model.covariance), (x) => x.charCodeAt(0)).buffer);
  calculator.addEventListener("input", () => showCase(calculator, model));
  calculator.addEventListener("submit", (event) => event.preventDefault());
  showCase(calculator, model);
}
