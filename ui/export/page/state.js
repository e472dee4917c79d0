/*
 * All that the reader has chosen is in one object. The page is drawn from it, and the address holds
 * it, so that Back restores the graph and the controls together.
 */
/* exported element, make, listen, State */

const element = (id) => document.getElementById(id);
const listen = (id, type, action) => element(id).addEventListener(type, action);

/* Strings among the children become text, never markup. */
function make(tag, className, ...children) {
	const node = document.createElement(tag);

	node.className = className;
	node.append(...children);
	return node;
}

const DEFAULT_STATE = {
	text: "", mode: "text", matchCase: false,
	key: -1, /* of a row, whose frames are the matches in place of the text's */
	match: -1,
	base: 0, variant: 1, inverted: false,
	left: 0, width: 1,
	frame: -1,
};

/* Browsers refuse to rewrite the address many times a second. */
const SAVE_DELAY_MS = 150;

function parseLike(usual, text) {
	if (typeof usual === "number")
		return Number.isFinite(parseFloat(text)) ? parseFloat(text) : usual;
	return typeof usual === "boolean" ? text === "true" : text;
}

class State {
	constructor(draw) {
		this.draw = draw;
		this.load();
		window.addEventListener("popstate", () => {
			this.load();
			draw();
		});
	}

	load() {
		const saved = new URLSearchParams(location.hash.slice(1));

		clearTimeout(this.timer);
		this.activity = null;
		for (const [name, usual] of Object.entries(DEFAULT_STATE))
			this[name] = saved.has(name) ? parseLike(usual, saved.get(name)) : usual;
	}

	save(method) {
		const fields = Object.keys(DEFAULT_STATE)
			.filter((name) => this[name] !== DEFAULT_STATE[name])
			.map((name) => [name, this[name]]);

		clearTimeout(this.timer);
		try {
			history[method](null, "", `#${new URLSearchParams(fields)}`);
		} catch (error) {
			/* A viewer that frames the page may allow it no history. */
		}
	}

	/* A change that Back undoes. Those of one `activity` in a row, such as typing, count as one. */
	go(changes, activity = null) {
		if ((activity && activity === this.activity) || Object.keys(changes).every((name) => changes[name] === this[name]))
			return this.adjust(changes);
		this.save("replaceState");
		Object.assign(this, changes, { activity });
		this.save("pushState");
		this.draw();
	}

	/* A change too small to go back to. */
	adjust(changes) {
		Object.assign(this, changes);
		clearTimeout(this.timer);
		this.timer = setTimeout(() => this.save("replaceState"), SAVE_DELAY_MS);
		this.draw();
	}
}
