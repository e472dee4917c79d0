/* Finds names among the rows of all tables, and then among the frames. */
/* global element, listen */
/* exported Search */

const escapeRegex = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/* A test of names. Throws if the regular expression is not valid. */
function makeMatcher({ text, mode, matchCase }) {
	const fold = (name) => (matchCase ? name : name.toLowerCase());

	if (mode === "fuzzy") {
		return (name) => {
			let from = 0;

			return [...fold(text)].every((letter) => (from = fold(name).indexOf(letter, from) + 1));
		};
	}
	const pattern = new RegExp(mode === "regex" ? text : escapeRegex(text), matchCase ? "" : "i");

	return (name) => pattern.test(name);
}

const namesIn = (row) => [...row.cells[0].querySelectorAll("bdi")].map((name) => name.textContent);

class Search {
	/* `graph` may be null. */
	constructor(tables, graph, state) {
		Object.assign(this, { tables, graph, state, rows: [], frames: [] });
		for (const id of ["search", "mode", "case"]) {
			listen(id, "input", () => state.go({
				text: element("search").value, mode: element("mode").value, matchCase: element("case").checked,
				key: -1, match: -1,
			}, id === "search" ? "typing" : null));
		}
		listen("previous", "click", () => this.step(-1));
		listen("next", "click", () => this.step(1));
		listen("search", "keydown", (event) => {
			if (event.key === "Enter")
				this.step(event.shiftKey ? -1 : 1);
		});
		document.addEventListener("keydown", (event) => {
			if (event.key === "/" && event.target !== element("search") && !event.ctrlKey && !event.metaKey) {
				event.preventDefault();
				element("search").focus();
			}
		});
	}

	findMatches() {
		const { state } = this;
		const frames = this.graph ? this.graph.frames : [];

		this.rows = [];
		this.frames = frames.filter((frame) => frame.key === state.key);
		this.isValid = true;
		if (state.key >= 0 || !state.text)
			return;
		try {
			const matches = makeMatcher(state);

			this.frames = frames.filter((frame) => matches(frame.name));
			this.rows = [...document.querySelectorAll("tr[data-depth]")].filter((row) => namesIn(row).some(matches));
		} catch (error) {
			this.isValid = false;
		}
	}

	describeMatches() {
		const { rows, frames, state: { match, text } } = this;

		if (!this.isValid)
			return "Not a valid regular expression";
		if (text && !rows.length && !frames.length)
			return document.querySelector(".left-out") ? "No match, but the page lacks some rows" : "No match";
		if (match in rows)
			return `Row ${match + 1} of ${rows.length}`;
		if (match - rows.length in frames)
			return `Frame ${match - rows.length + 1} of ${frames.length}`;
		return [[rows.length, "row"], [frames.length, "frame"]].filter(([count]) => count)
			.map(([count, noun]) => `${count} ${noun}${count > 1 ? "s" : ""}`).join(" and ");
	}

	draw() {
		const { state } = this;

		this.rows.forEach((row) => row.classList.remove("match", "current"));
		this.findMatches();
		this.rows.forEach((row) => row.classList.add("match"));
		if (state.match in this.rows)
			this.rows[state.match].classList.add("current");
		if (element("search").value !== state.text)
			element("search").value = state.text;
		element("mode").value = state.mode;
		element("case").checked = state.matchCase;
		element("count").textContent = this.describeMatches();
	}

	step(distance) {
		const count = this.rows.length + this.frames.length;

		if (!count)
			return;
		const match = (Math.max(this.state.match + distance, -1) + count) % count;
		const [row, frame] = [this.rows[match], this.frames[match - this.rows.length]];

		this.state.adjust({ match, ...frame && this.graph.selecting(frame) });
		if (row)
			this.tables.find((table) => table.nodes.has(row)).reveal(row);
		else
			this.graph.scrollToSelection("center");
	}

	/* Makes the frames of one row the matches, and goes to the widest. */
	showFrames(key) {
		this.state.go({ text: "", key, match: -1, left: 0, width: 1 });
		const widest = this.frames.reduce((a, b) => (b.width > a.width ? b : a));

		this.step(this.frames.indexOf(widest) + 1);
		element("graph").focus({ preventScroll: true });
	}
}
