/* Joins the tables, the graph and the search. */
/* global element, make, State, Table, FlameGraph, Search */

const MOST_CALLERS = 8;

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

function describeStacks(key) {
	const callers = graph.callersOf(key);
	const count = graph.frames.filter((frame) => frame.key === key).length;
	const button = make("button", "frames", `Show its ${count > 1 ? `${count} frames` : "frame"} in the graph`);
	const lines = callers.slice(0, MOST_CALLERS).map((caller) => [make("bdi", "name", caller.name), caller.figures]);

	if (callers.length > MOST_CALLERS)
		lines.push([`and ${callers.length - MOST_CALLERS} more`, ""]);
	button.addEventListener("click", () => search.showFrames(key));
	return [
		...lines.length ? [make("h3", "", `Its own cost by caller (${graph.data.metric})`), makeFacts(lines)] : [],
		...count ? [make("p", "", button)] : [],
	];
}

/* The leading rows bring more figures than the table has. The others repeat its cells. */
function describeFigures(row) {
	const titles = row.closest("table").tHead.rows[0].cells;
	const own = row.querySelector("template");

	return own ? own.content.cloneNode(true) : makeFacts([...row.cells].slice(1).filter((cell) => cell.textContent)
		.map((cell) => [titles[cell.cellIndex].textContent, cell.textContent]));
}

function describeRow(row) {
	const { cause, key } = row.dataset;

	return [
		make("p", "whole", ...[...row.querySelector(".names").childNodes].map((part) => part.cloneNode(true))),
		...cause ? [make("h3", "", "Its cause"), document.querySelectorAll("#causes .cause")[cause].cloneNode(true)] : [],
		...key && graph ? describeStacks(Number(key)) : [],
		make("h3", "", "Its figures"),
		describeFigures(row),
	];
}

/* What sticks below the search bar must know how high that is. */
new ResizeObserver(() => document.documentElement.style.setProperty("--finder-height", `${element("finder").offsetHeight}px`))
	.observe(element("finder"));
window.addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
draw();
