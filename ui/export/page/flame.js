/* Draws the flame graph from the state. Every figure and every position arrives ready-made. */
/* global element, make, listen */
/* exported FlameGraph */

const ROW_HEIGHT = 18;
const ZOOM_STEP = 1.5;
const NARROWEST_VIEW = 1e-6;
const LEAST_PIXELS = 0.75;
const LEAST_LABELLED_PIXELS = 14;
const LEAST_DRAG_PIXELS = 4;
const WHEEL_PIXELS_A_STEP = 100;
const SIGNS = { worse: "+", better: "−", mixed: "±", same: "" };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/* The part of the graph's width that is in sight. */
function viewOf(left, width) {
	width = clamp(width, NARROWEST_VIEW, 1);
	return { left: clamp(left, 0, 1 - width), width };
}

/* A narrow menu shows only the start of a label, so leave out the words that all start with. */
function withoutSharedStart(labels) {
	const [word] = labels[0].match(/^[^/_-]*[/_-](?=.)/) || [];

	return word && labels.every((label) => label.startsWith(word) && label !== word)
		? withoutSharedStart(labels.map((label) => label.slice(word.length))) : labels;
}

const widestFirst = (frames) => [...frames].sort((a, b) => b.width - a.width);

/* A graph serves a pair of sides either way round, and a frame has a `face` for each way. */
function unpackFrames(graph, { texts, scale }, way) {
	const callers = [];

	return graph.frames.map(([depth, x, width, key, name, title, ...faces], index) => {
		const [look, figures] = faces[way].map((text) => texts[text]);
		const frame = {
			index, depth, key, look, figures, name: texts[name], title: texts[title],
			x: x / scale, width: width / scale, parent: callers[depth - 1], children: [],
		};

		if (frame.parent)
			frame.parent.children.push(frame);
		callers[depth] = frame;
		return frame;
	});
}

class FlameGraph {
	constructor(data, state) {
		Object.assign(this, { data, state, box: element("graph"), unpacked: new Map() });
		for (const id of ["base", "variant"])
			withoutSharedStart(data.sides).forEach((label, side) => element(id).add(new Option(label, side)));
		element("sides").hidden = element("legend").hidden = data.sides.length < 2;
		this.listenToControls();
		this.listenToPointer();
		listen("graph", "keydown", (event) => this.handleKey(event));
		new ResizeObserver(() => state.draw()).observe(this.box);
	}

	get tableSides() {
		return [0, Math.min(1, this.data.sides.length - 1)];
	}

	/* An address may name sides that the page lacks. */
	get sides() {
		const { base, variant } = this.state;
		const known = this.data.sides;

		return base in known && variant in known && base !== variant ? [base, variant] : this.tableSides;
	}

	graph(inverted, sides = this.sides) {
		const id = [sides, inverted].join();

		if (!this.unpacked.has(id)) {
			const packed = this.data.graphs.find((each) => each.inverted === inverted &&
				sides.every((side) => each.sides.includes(side)));
			const frames = unpackFrames(packed, this.data, packed.sides.indexOf(sides[0]));

			this.unpacked.set(id, { frames, pruned: packed.pruned });
		}
		return this.unpacked.get(id);
	}

	get frames() {
		return this.graph(this.state.inverted).frames;
	}

	get selected() {
		return this.frames[this.state.frame];
	}

	get view() {
		return viewOf(this.state.left, this.state.width);
	}

	/* A row's own cost as [caller, figures], for the sides as the tables have them. */
	ownCostByCaller(key) {
		const own = this.graph(true, this.tableSides).frames[0].children.find((frame) => frame.key === key);

		return own ? widestFirst(own.children).map((caller) => [caller.name, caller.figures]) : [];
	}

	/* The same with all that it calls, for each place where it is called. */
	wholeCostByCaller(key) {
		const own = this.graph(false, this.tableSides).frames.filter((frame) => frame.key === key && frame.depth > 1);

		return widestFirst(own).map((frame) => [frame.parent.name, frame.figures]);
	}

	/* The changes of state that select the frame and bring it into view. */
	selecting(frame) {
		const { left, width } = this.view;
		const isOutside = frame.x + frame.width <= left || frame.x >= left + width;

		return { frame: frame.index, ...viewOf(isOutside ? frame.x + (frame.width - width) / 2 : left, width) };
	}

	scrollToSelection(block) {
		const node = this.box.querySelector(".selected");

		if (node)
			node.scrollIntoView({ block });
	}

	/* `anchor` is the part of the way across the screen that stays put. */
	zoom(factor, anchor, activity) {
		const { selected, view: { left, width } } = this;

		if (anchor === undefined)
			anchor = selected ? clamp((selected.x + selected.width / 2 - left) / width, 0, 1) : 0.5;
		this.state.go(viewOf(left + anchor * width * (1 - 1 / factor), width / factor), activity);
	}

	zoomTo(frame) {
		if (frame)
			this.state.go({ frame: frame.index, ...viewOf(frame.x, frame.width) });
	}

	reset() {
		this.state.go({ ...viewOf(0, 1), key: -1 });
	}

	pan(pixels) {
		const { left, width } = this.view;

		if (width < 1)
			this.state.go(viewOf(left + width * pixels / this.box.clientWidth, width), "panning");
	}

	drawFrame(frame, { left, width }, pixels, leastPixels) {
		const start = Math.max((frame.x - left) / width, 0);
		const share = Math.min((frame.x + frame.width - left) / width, 1) - start;

		if (share * pixels < leastPixels)
			return null;
		const node = make("div", `frame ${frame.look}`);

		node.frame = frame;
		node.style.cssText = `left:${100 * start}%;width:${100 * share}%;top:${frame.depth * ROW_HEIGHT}px`;
		if (share * pixels >= LEAST_LABELLED_PIXELS)
			node.append(SIGNS[frame.look.match(/[a-z]+/)[0]], make("bdi", "", frame.name));
		return node;
	}

	/* Nodes stay while the picture does. Otherwise the second half of a double click would miss. */
	drawFrames() {
		const { frames, selected, view } = this;
		const pixels = this.box.clientWidth;
		const picture = [this.sides, this.state.inverted, view.left, view.width, pixels].join();
		const nodes = document.createDocumentFragment();
		let deepest = 0;

		if (picture === this.picture && (!selected || [...this.box.children].some((node) => node.frame === selected)))
			return;
		this.picture = picture;
		for (const frame of frames) {
			const node = this.drawFrame(frame, view, pixels, frame === selected ? 0 : LEAST_PIXELS);

			deepest = Math.max(deepest, frame.depth);
			if (node)
				nodes.append(node);
		}
		this.box.replaceChildren(nodes);
		this.box.style.height = `${ROW_HEIGHT * (deepest + 1)}px`;
	}

	describe(frame) {
		const path = [];

		for (let caller = frame; caller && caller.parent; caller = caller.parent)
			path.unshift(...caller.depth > 1 ? [" › "] : [], make("bdi", "", caller.name));
		element("detail").replaceChildren(...!frame ? [] : [
			make("p", "", make("b", "", frame.figures), " ", make("bdi", "name", frame.title)),
			make("p", "dim", ...path),
		]);
	}

	/* `matches` is a set of frames. */
	draw(matches) {
		const { selected } = this;

		this.drawFrames();
		for (const node of this.box.children) {
			node.classList.toggle("match", matches.has(node.frame));
			node.classList.toggle("selected", node.frame === selected);
		}
		[element("base").value, element("variant").value] = this.sides;
		element("inverted").checked = this.state.inverted;
		element("pruned").textContent = this.graph(this.state.inverted).pruned;
		this.describe(selected);
	}

	listenToControls() {
		const afresh = { left: 0, width: 1, frame: -1, match: -1 };
		/* Swapped sides have the same frames in the same places, so the view stays. */
		const swap = () => this.state.go({ base: this.sides[1], variant: this.sides[0] });
		const choose = () => {
			const [base, variant] = ["base", "variant"].map((id) => Number(element(id).value));

			return base === variant ? swap() : this.state.go({ base, variant, ...afresh });
		};

		listen("base", "change", choose);
		listen("variant", "change", choose);
		listen("swap", "click", swap);
		listen("inverted", "change", () => this.state.go({ inverted: element("inverted").checked, ...afresh }));
		listen("zoom-in", "click", () => this.zoom(ZOOM_STEP));
		listen("zoom-out", "click", () => this.zoom(1 / ZOOM_STEP));
		listen("reset", "click", () => this.reset());
	}

	frameAt(event) {
		const node = event.target.closest(".frame");

		return node && node.frame;
	}

	listenToPointer() {
		let drag = null;

		listen("graph", "pointerdown", (event) => {
			drag = event.isPrimary && !event.button ? { x: event.clientX, moved: false } : null;
		});
		listen("graph", "pointermove", (event) => {
			if (!drag || !event.buttons) {
				this.describe(this.frameAt(event) || this.selected);
			} else if (drag.moved || Math.abs(drag.x - event.clientX) >= LEAST_DRAG_PIXELS) {
				this.box.setPointerCapture(event.pointerId);
				this.pan(drag.x - event.clientX);
				drag = { x: event.clientX, moved: true };
			}
		});
		listen("graph", "pointerup", (event) => {
			if (drag && !drag.moved)
				this.state.adjust({ frame: (this.frameAt(event) || { index: -1 }).index, match: -1 });
			drag = null;
		});
		listen("graph", "pointercancel", () => (drag = null));
		listen("graph", "pointerleave", () => this.describe(this.selected));
		listen("graph", "dblclick", (event) => this.zoomTo(this.frameAt(event)));
		this.box.addEventListener("wheel", (event) => this.handleWheel(event), { passive: false });
	}

	/* The wheel alone scrolls the page. A pinch on a touchpad arrives as the wheel with Ctrl. */
	handleWheel(event) {
		const box = this.box.getBoundingClientRect();

		if (event.ctrlKey || event.metaKey)
			this.zoom(ZOOM_STEP ** clamp(-event.deltaY / WHEEL_PIXELS_A_STEP, -1, 1), (event.clientX - box.left) / box.width, "zooming");
		else if (Math.abs(event.deltaX) > Math.abs(event.deltaY) && this.view.width < 1)
			this.pan(event.deltaX);
		else
			return;
		event.preventDefault();
	}

	/* `neighbour` gives the frame to go to from the selected one, if there is any. */
	move(neighbour) {
		const frame = this.selected ? neighbour(this.selected) : this.frames[0];

		if (!frame)
			return;
		this.state.adjust({ ...this.selecting(frame), match: -1 });
		this.scrollToSelection("nearest");
	}

	handleKey(event) {
		const beside = (distance) => (frame) => {
			const level = this.frames.filter((each) => each.depth === frame.depth);

			return level[level.indexOf(frame) + distance];
		};
		const action = {
			ArrowUp: () => this.move((frame) => frame.parent),
			ArrowDown: () => this.move((frame) => widestFirst(frame.children)[0]),
			ArrowLeft: () => this.move(beside(-1)),
			ArrowRight: () => this.move(beside(1)),
			Enter: () => this.zoomTo(this.selected),
			Escape: () => this.reset(),
			"+": () => this.zoom(ZOOM_STEP),
			"=": () => this.zoom(ZOOM_STEP),
			"-": () => this.zoom(1 / ZOOM_STEP),
		}[event.key];

		if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
			event.preventDefault();
			action();
		}
	}
}
