/* Sorts and folds the tables, and draws the flame graph. Every figure arrives ready-made. */
"use strict";

const element = (id) => document.getElementById(id);

/* Tables */

/* Gives each row its children, and returns the outermost. */
function nestRows(body) {
	const open = [{ children: [] }];

	for (const row of body.rows) {
		const node = { row, children: [], folded: false };

		open.length = Number(row.dataset.depth) + 1;
		open[open.length - 1].children.push(node);
		open.push(node);
	}
	return open[0].children;
}

function setUpTable(table) {
	const body = table.tBodies[0];
	const outermost = nestRows(body);
	const collator = new Intl.Collator(undefined, { numeric: true });

	function show(nodes, hidden) {
		for (const node of nodes) {
			node.row.hidden = hidden;
			body.append(node.row);
			show(node.children, hidden || node.folded);
		}
	}

	function sort(nodes, compare) {
		nodes.sort((a, b) => compare(a.row, b.row));
		nodes.forEach((node) => sort(node.children, compare));
	}

	function sortBy(header) {
		const isName = header.classList.contains("name");
		const usual = isName ? "ascending" : "descending";
		const sign = header.getAttribute("aria-sort") === usual ? -1 : 1;

		sort(outermost, (rowA, rowB) => {
			const [a, b] = [rowA, rowB].map((row) => row.cells[header.cellIndex]);

			if (isName)
				return sign * collator.compare(a.textContent, b.textContent);
			if (!a.dataset.rank || !b.dataset.rank)
				return !a.dataset.rank - !b.dataset.rank;
			return sign * (b.dataset.rank - a.dataset.rank);
		});
		for (const other of header.parentNode.cells)
			other.removeAttribute("aria-sort");
		header.setAttribute("aria-sort", (sign > 0) === isName ? "ascending" : "descending");
		show(outermost, false);
	}

	function makeFoldable(node) {
		const button = node.row.querySelector(".fold");

		node.children.forEach(makeFoldable);
		if (!button)
			return;
		button.addEventListener("click", () => {
			node.folded = !node.folded;
			button.setAttribute("aria-expanded", !node.folded);
			show(outermost, false);
			button.focus();
		});
	}

	for (const header of table.tHead.rows[0].cells)
		header.addEventListener("click", () => sortBy(header));
	outermost.forEach(makeFoldable);
}

/* The flame graph */

const ROW_HEIGHT = 18;
const ZOOM_STEP = 1.5;
const NARROWEST_VIEW = 1e-6;
const LEAST_PIXELS = 0.75;
const LEAST_LABELLED_PIXELS = 14;
const SIGNS = { worse: "+", better: "−", mixed: "±", same: "" };

const escapeRegex = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/* A test of names, or null for no search. Throws if the regular expression is not valid. */
function makeMatcher(text, mode, matchCase) {
	const fold = (name) => (matchCase ? name : name.toLowerCase());

	if (!text)
		return null;
	if (mode === "fuzzy") {
		return (name) => {
			let from = 0;

			return [...fold(text)].every((letter) => (from = fold(name).indexOf(letter, from) + 1));
		};
	}
	const pattern = new RegExp(mode === "regex" ? text : escapeRegex(text), matchCase ? "" : "i");

	return (name) => pattern.test(name);
}

class FlameGraph {
	constructor(data) {
		this.data = data;
		this.box = element("graph");
		for (const id of ["base", "variant"]) {
			data.sides.forEach((label, side) => element(id).add(new Option(label, side)));
			element(id).disabled = data.sides.length < 2;
		}
		element("variant").value = Math.min(1, data.sides.length - 1);
		this.listen();
		this.load();
	}

	/* Takes the graph for the chosen sides. */
	load() {
		const { texts, graphs, scale } = this.data;

		this.sides = [element("base").value, element("variant").value];
		const graph = graphs.find((each) => each.sides.join() === this.sides.join() &&
			each.inverted === element("inverted").checked);

		this.frames = graph.frames.map(([depth, x, width, name, look, figures, key, isGone]) => ({
			depth, x: x / scale, width: width / scale, isGone,
			name: texts[name], look: texts[look], figures: texts[figures], key: texts[key],
		}));
		this.box.style.height =
			`${ROW_HEIGHT * (1 + this.frames.reduce((most, frame) => Math.max(most, frame.depth), 0))}px`;
		element("pruned").textContent = graph.pruned;
		this.select(null);
		this.view = { left: 0, width: 1 };
		this.search();
	}

	chooseSide(changed, other) {
		if (changed.value === other.value)
			other.value = this.sides.find((side) => side !== changed.value);
		this.load();
	}

	search() {
		let matcher = null;

		this.problem = "";
		try {
			matcher = makeMatcher(element("search").value, element("mode").value, element("case").checked);
		} catch (error) {
			this.problem = "Not a valid regular expression";
		}
		this.searching = matcher !== null;
		this.frames.forEach((frame) => (frame.matches = this.searching && matcher(frame.name)));
		this.matches = this.frames.filter((frame) => frame.matches);
		this.current = 0;
		this.draw();
	}

	step(distance) {
		if (!this.matches.length)
			return;
		this.current = (this.current + distance + this.matches.length) % this.matches.length;
		const frame = this.matches[this.current];

		this.select(frame);
		if (frame.x + frame.width <= this.view.left || frame.x >= this.view.left + this.view.width)
			this.view.left = frame.x + (frame.width - this.view.width) / 2;
		this.show(this.view.left, this.view.width);
		this.box.querySelector(".current").scrollIntoView({ block: "nearest" });
	}

	select(frame) {
		const path = [];

		this.selected = frame;
		for (let i = this.frames.indexOf(frame); i > 0; i--)
			if (this.frames[i].depth === frame.depth - path.length)
				path.push(this.frames[i].name);
		element("detail").textContent = !frame ? "" :
			`${frame.key}\n${frame.figures}\n${path.reverse().join(" › ")}`;
		for (const node of this.box.children)
			node.classList.toggle("selected", node.frame === frame);
	}

	show(left, width) {
		width = Math.min(Math.max(width, NARROWEST_VIEW), 1);
		this.view = { left: Math.min(Math.max(left, 0), 1 - width), width };
		this.draw();
	}

	/* `anchor` is the part of the way across the screen that stays put. */
	zoom(factor, anchor = this.anchorOfSelection()) {
		const { left, width } = this.view;

		this.show(left + anchor * width * (1 - 1 / factor), width / factor);
	}

	anchorOfSelection() {
		const { selected, view } = this;

		return selected ? Math.min(Math.max((selected.x + selected.width / 2 - view.left) / view.width, 0), 1) : 0.5;
	}

	zoomTo(frame) {
		if (frame)
			this.show(frame.x, frame.width);
	}

	drawFrame(frame, pixels) {
		const { left, width } = this.view;
		const start = Math.max((frame.x - left) / width, 0);
		const share = Math.min((frame.x + frame.width - left) / width, 1) - start;
		const isCurrent = frame === this.matches[this.current];

		if (share * pixels < (isCurrent ? 0 : LEAST_PIXELS))
			return null;
		const node = document.createElement("div");

		node.frame = frame;
		node.className = `frame ${frame.look}`;
		node.classList.toggle("gone", Boolean(frame.isGone));
		node.classList.toggle("match", frame.matches);
		node.classList.toggle("current", isCurrent);
		node.classList.toggle("selected", frame === this.selected);
		node.style.cssText = `left:${100 * start}%;width:${100 * share}%;top:${frame.depth * ROW_HEIGHT}px`;
		if (share * pixels >= LEAST_LABELLED_PIXELS)
			node.textContent = SIGNS[frame.look.replace(/\d/, "")] + frame.name;
		return node;
	}

	draw() {
		const pixels = this.box.clientWidth;
		const nodes = document.createDocumentFragment();
		const count = this.matches.length;

		for (const frame of this.frames) {
			const node = this.drawFrame(frame, pixels);

			if (node)
				nodes.append(node);
		}
		this.box.replaceChildren(nodes);
		element("count").textContent = this.problem ||
			(!this.searching ? "" : count ? `${this.current + 1} of ${count}` : "No match");
	}

	handleKey(event) {
		const actions = {
			"+": () => this.zoom(ZOOM_STEP),
			"=": () => this.zoom(ZOOM_STEP),
			"-": () => this.zoom(1 / ZOOM_STEP),
			"/": () => element("search").focus(),
			Enter: () => this.zoomTo(this.selected),
			Escape: () => this.show(0, 1),
		};
		const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
		let action = actions[event.key];

		if (steps[event.key] && this.matches.length)
			action = () => this.step(steps[event.key]);
		if (event.target === element("search"))
			action = { Enter: () => this.step(1), ArrowDown: action, ArrowUp: action }[event.key];
		else if (event.target.matches("select") || (event.key === "Enter" && event.target.matches("button, summary")))
			return;
		if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
			event.preventDefault();
			action();
		}
	}

	listen() {
		const on = (id, type, action) => element(id).addEventListener(type, action);
		const [base, variant] = [element("base"), element("variant")];

		on("base", "change", () => this.chooseSide(base, variant));
		on("variant", "change", () => this.chooseSide(variant, base));
		on("swap", "click", () => {
			[variant.value, base.value] = this.sides;
			this.load();
		});
		on("inverted", "change", () => this.load());
		on("zoom-in", "click", () => this.zoom(ZOOM_STEP));
		on("zoom-out", "click", () => this.zoom(1 / ZOOM_STEP));
		on("reset", "click", () => this.show(0, 1));
		for (const id of ["search", "mode", "case"])
			on(id, id === "search" ? "input" : "change", () => this.search());
		on("previous", "click", () => this.step(-1));
		on("next", "click", () => this.step(1));

		on("graph", "click", (event) => this.select(event.target.frame || null));
		on("graph", "dblclick", (event) => this.zoomTo(event.target.frame));
		on("graph", "mousemove", (event) => {
			const { frame } = event.target;

			element("status").textContent = frame ? `${frame.figures}   ${frame.name}` : "";
			if (event.buttons === 1 && event.movementX && this.view.width < 1)
				this.show(this.view.left - this.view.width * event.movementX / this.box.clientWidth, this.view.width);
		});
		this.box.addEventListener("wheel", (event) => {
			const box = this.box.getBoundingClientRect();

			/* With nothing to zoom out of, the wheel scrolls the page. */
			if (!event.deltaY || (event.deltaY > 0 && this.view.width === 1))
				return;
			event.preventDefault();
			this.zoom(event.deltaY < 0 ? ZOOM_STEP : 1 / ZOOM_STEP, (event.clientX - box.left) / box.width);
		}, { passive: false });
		document.addEventListener("keydown", (event) => this.handleKey(event));
		window.addEventListener("resize", () => this.draw());
	}
}

document.querySelectorAll("table.rows").forEach(setUpTable);
if (element("flame-data"))
	new FlameGraph(JSON.parse(element("flame-data").textContent));
