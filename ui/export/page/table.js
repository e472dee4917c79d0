/* Sorts and folds a table, and opens a panel below a row. Every figure arrives ready-made. */
/* global make */
/* exported Table */

const collator = new Intl.Collator(undefined, { numeric: true });

class Table {
	/* `describe` gives the content of a row's panel. */
	constructor(table, describe) {
		this.body = table.tBodies[0];
		this.describe = describe;
		this.root = { children: [] };
		this.nodes = new Map();
		this.nest();
		this.lay();
		if (this.body.rows.length)
			this.makeTabStop(this.body.rows[0]);
		for (const { parentNode: header } of table.tHead.querySelectorAll("button"))
			header.addEventListener("click", () => this.sortBy(header));
		this.body.addEventListener("click", (event) => this.handleClick(event));
		this.body.addEventListener("keydown", (event) => this.handleKey(event));
	}

	nest() {
		const open = [this.root];

		for (const row of this.body.rows) {
			open.length = Number(row.dataset.depth) + 1;
			const node = { row, parent: open[open.length - 1], children: [], fold: row.querySelector(".fold") };

			node.parent.children.push(node);
			open.push(node);
			this.nodes.set(row, node);
		}
	}

	isFolded(node) {
		return Boolean(node.fold) && node.fold.getAttribute("aria-expanded") === "false";
	}

	/* Hides the rows in folds. With `reorder` it also puts them in the order of the nodes. */
	lay(reorder = false, parent = this.root, hidden = false) {
		for (const node of parent.children) {
			for (const row of node.panel ? [node.row, node.panel] : [node.row]) {
				row.hidden = hidden;
				if (reorder)
					this.body.append(row);
			}
			this.lay(reorder, node, hidden || this.isFolded(node));
		}
	}

	setFolded(node, folded) {
		if (!node.fold || this.isFolded(node) === folded)
			return;
		node.fold.setAttribute("aria-expanded", !folded);
		this.lay();
	}

	sortBy(header) {
		const isName = header.cellIndex === 0;
		const usual = isName ? "ascending" : "descending";
		const sign = header.getAttribute("aria-sort") === usual ? -1 : 1;

		function compare(nodeA, nodeB) {
			const [a, b] = [nodeA, nodeB].map((node) => node.row.cells[header.cellIndex]);

			if (isName)
				return sign * collator.compare(a.textContent, b.textContent);
			if (!a.dataset.rank || !b.dataset.rank)
				return !a.dataset.rank - !b.dataset.rank;
			return sign * (b.dataset.rank - a.dataset.rank);
		}

		for (const node of [this.root, ...this.nodes.values()])
			node.children.sort(compare);
		for (const other of header.parentNode.cells)
			other.removeAttribute("aria-sort");
		header.setAttribute("aria-sort", (sign > 0) === isName ? "ascending" : "descending");
		this.lay(true);
	}

	togglePanel(node) {
		node.row.classList.toggle("open", !node.panel);
		if (node.panel) {
			node.panel.remove();
			node.panel = null;
			return;
		}
		node.panel = make("tr", "panel", make("td", "", make("div", "", ...this.describe(node.row))));
		node.panel.cells[0].colSpan = node.row.cells.length;
		node.row.after(node.panel);
		node.panel.querySelector("div").scrollIntoView({ block: "nearest", inline: "nearest" });
		this.focus(node.row);
	}

	/* The rows share one stop of the Tab key, or it would take thousands to get past them. */
	makeTabStop(row) {
		if (this.tabStop)
			this.tabStop.removeAttribute("tabindex");
		this.tabStop = row;
		row.tabIndex = 0;
	}

	focus(row) {
		if (!row)
			return;
		this.makeTabStop(row);
		row.focus({ preventScroll: true });
		row.cells[0].scrollIntoView({ block: "nearest", inline: "nearest" });
	}

	/* Unfolds all that hides the row, and scrolls to it. */
	reveal(row) {
		for (let node = this.nodes.get(row).parent; node; node = node.parent)
			this.setFolded(node, false);
		row.closest("details").open = true;
		this.makeTabStop(row);
		row.cells[0].scrollIntoView({ block: "center", inline: "nearest" });
	}

	handleClick(event) {
		const node = this.nodes.get(event.target.closest("tr"));

		/* Whoever has selected some text wants to copy it. */
		if (!node || !getSelection().isCollapsed)
			return;
		if (event.target === node.fold)
			this.setFolded(node, !this.isFolded(node));
		else
			this.togglePanel(node);
		this.focus(node.row);
	}

	handleKey(event) {
		const node = this.nodes.get(event.target);

		if (!node || event.altKey || event.ctrlKey || event.metaKey)
			return;
		const shown = [...this.body.rows].filter((row) => !row.hidden && this.nodes.has(row));
		const place = shown.indexOf(node.row);
		const action = {
			ArrowDown: () => this.focus(shown[place + 1]),
			ArrowUp: () => this.focus(shown[place - 1]),
			Home: () => this.focus(shown[0]),
			End: () => this.focus(shown[shown.length - 1]),
			Enter: () => this.togglePanel(node),
			" ": node.fold && (() => this.setFolded(node, !this.isFolded(node))),
		}[event.key];

		if (action) {
			event.preventDefault();
			action();
		}
	}
}
