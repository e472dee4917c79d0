/* Joins the tables, the graph and the search. */
/* global element, make, State, Table, FlameGraph, Search */

const MOST_CALLERS = 8;
const PAPER_PIXELS = 680; /* the width of A4, less its margins */

const state = new State(draw);
const graph = element("flame-data") && new FlameGraph(JSON.parse(element("flame-data").textContent), state);
const tables = [...document.querySelectorAll("table.rows")].map((table) => new Table(table, describeRow));
const search = new Search(tables, graph, state);

function draw() {
	search.draw();
	if (graph)
		graph.draw(new Set(search.frames));
}

/* `lines` has a topic and a text for each. */
function makeFacts(lines) {
	return make("table", "facts", ...lines.map(([topic, text]) => make("tr", "", make("th", "", topic), make("td", "", text))));
}

function describeCallers(key) {
	const own = graph.ownCostByCaller(key);
	const callers = own.length ? own : graph.wholeCostByCaller(key);
	const lines = callers.slice(0, MOST_CALLERS).map(([name, figures]) => [make("bdi", "name", name), figures]);
	const title = own.length ? "Its own cost, by caller" : "Its cost with all that it calls, by caller";

	if (callers.length > MOST_CALLERS)
		lines.push([`and ${callers.length - MOST_CALLERS} more`, ""]);
	return lines.length ? [make("h3", "", `${title} (${graph.data.metric})`), makeFacts(lines)] : [];
}

function describeFrames(key) {
	const count = graph.frames.filter((frame) => frame.key === key).length;
	const button = make("button", "frames", `Show its ${count > 1 ? `${count} frames` : "frame"} in the graph`);

	button.addEventListener("click", () => search.showFrames(key));
	return count ? make("p", "", button) : make("p", "dim", `It has too little ${graph.data.metric} to be in the graph.`);
}

/* On a narrow screen, most of the row's cells are out of sight. */
function describeFigures(row) {
	const titles = row.closest("table").tHead.rows[0].cells;

	return makeFacts([...row.cells].slice(1).filter((cell) => cell.textContent)
		.map((cell) => [titles[cell.cellIndex].textContent, cell.textContent]));
}

function describeRow(row) {
	const { cause, key } = row.dataset;

	return [
		make("p", "whole", ...[...row.querySelector(".names").childNodes].map((part) => part.cloneNode(true))),
		...cause ? [make("h3", "", "Its cause"), document.querySelectorAll("#causes .cause")[cause].cloneNode(true)] : [],
		...key && graph ? [...describeCallers(Number(key)), describeFrames(Number(key))] : [],
		make("h3", "", "Its figures"),
		describeFigures(row),
	];
}

/* Opens everything, and shrinks each table until its figures fit beside its names. */
function fitToPaper() {
	document.querySelectorAll("details").forEach((part) => (part.open = true));
	for (const table of document.querySelectorAll("table.rows")) {
		table.classList.add("measured");
		table.style.setProperty("--fit", Math.min(PAPER_PIXELS / table.offsetWidth, 1));
		table.classList.remove("measured");
	}
}

/* What sticks below the search bar must know how high that is. */
new ResizeObserver(() => document.documentElement.style.setProperty("--finder-height", `${element("finder").offsetHeight}px`))
	.observe(element("finder"));
window.addEventListener("beforeprint", fitToPaper);
draw();
