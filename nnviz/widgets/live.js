// Shows the frames that Python draws, keeps them, and asks ahead. A frame is a list of SVG fragments, and
// a position is a list with an index for each slider. Python puts STYLE before this, and one line after it.

const MOST_FRAMES = 1000; // kept for one figure,
const MOST_CHARACTERS = 5e7; // or fewer if they are large
const LONGEST_QUEUE = 200; // milliseconds of drawing that may be asked for at once
const PATIENCE = 2000; // milliseconds of silence from the kernel before the reader is told
const NO_KERNEL = "Waiting for the kernel. If it is not busy, it may have been restarted: run this cell again.";

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// A shadow root keeps the page's styles and SVG ids apart from ours.
function shadow(host) {
  const root = host.attachShadow({ mode: "open" });
  add(root, "style", { textContent: STYLE });
  // Jupyter would take these keys for moving among cells.
  host.addEventListener("keydown", (event) => {
    const modified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
    if (!modified && /^(Arrow|Home|End|Page|Enter| )/.test(event.key)) event.stopPropagation();
  });
  return root;
}

// One slider with its buttons. `move(index)` is called by the hand, and `ready()` paces Play.
function makeSlider(parent, { description, labels, plays, buttons, disabled }, move, ready) {
  const row = add(parent, "div", { className: buttons ? "slider stepping" : "slider" });
  const last = labels.length - 1;
  const button = (textContent, onclick) => add(row, "button", { textContent, onclick, disabled });
  const step = (by) => move(Math.min(Math.max(input.valueAsNumber + by, 0), last));
  const back = buttons && button("Back", () => step(-1));
  const next = buttons && button("Next", () => step(1));
  const label = add(row, "label", { textContent: description });
  const input = add(label, "input", { type: "range", max: last, disabled, ariaLabel: description });
  const output = add(label, "output", { ariaLive: "off" });
  output.style.minWidth = `${labels.reduce((most, text) => Math.max(most, text.length), 3)}ch`;

  let timer = null;
  const play = plays && button("Play", () => setPlaying(!timer));
  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(advance, 80) : null;
    if (play) play.textContent = playing ? "Pause" : "Play";
    if (playing && input.valueAsNumber === last) move(0);
  }
  function advance() {
    if (!row.isConnected || input.valueAsNumber === last) setPlaying(false);
    else if (ready()) step(1);
  }
  input.oninput = () => {
    setPlaying(false);
    move(input.valueAsNumber);
  };

  function show(index, text) {
    input.value = index;
    if (output.value !== text) output.value = input.ariaValueText = text;
    if (buttons) [back.ariaDisabled, next.ariaDisabled] = [index === 0, index === last];
  }
  return { row, show };
}

const outline = (fragment) => fragment.replace(/"[^"]*"/g, "");

// Firefox leaves a new <image> blank for a moment, but an old one keeps its picture until the next is ready.
function makeGroup(svg, fragment, outgoing) {
  const group = document.createElementNS(svg.namespaceURI, "g");
  group.innerHTML = fragment;
  const old = fragment.includes("<image") && [...outgoing].find((g) => outline(g.fragment) === outline(fragment));
  if (!old) return Object.assign(group, { fragment });
  const elements = old.querySelectorAll("*");
  group.querySelectorAll("*").forEach((element, n) => {
    for (const { name, value } of element.attributes) elements[n].setAttribute(name, value);
  });
  outgoing.delete(old);
  return Object.assign(old, { fragment });
}

// Put a frame on show, and leave alone the fragments that are there already.
function paint(svg, frame) {
  const outgoing = new Set(svg.children);
  const present = new Map([...outgoing].map((group) => [group.fragment, group]));
  const staying = frame.map((fragment) => outgoing.delete(present.get(fragment)) && present.get(fragment));
  const groups = frame.map((fragment, n) => staying[n] || makeGroup(svg, fragment, outgoing));
  for (const group of outgoing) group.remove();
  let place = svg.firstChild;
  for (const group of groups) {
    if (group === place) place = place.nextSibling;
    else svg.insertBefore(group, place);
  }
  svg.dataset.shown = Number(svg.dataset.shown ?? 0) + 1;
}

function followPointer(sheet, drag, report) {
  if (drag) {
    const [left, bottom, width, height] = drag.map((share) => `${100 * share}%`);
    Object.assign(add(sheet, "div", { className: "drag" }).style, { left, bottom, width, height });
  }
  const tell = (kind, event) => {
    const box = sheet.getBoundingClientRect();
    report([kind, (event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height]);
  };
  sheet.onpointerdown = (event) => {
    if (event.button !== 0) return;
    sheet.setPointerCapture(event.pointerId);
    tell("down", event);
  };
  sheet.onpointermove = (event) => tell(sheet.hasPointerCapture(event.pointerId) ? "drag" : "move", event);
  sheet.onpointerup = sheet.onpointercancel = (event) => tell("up", event);
  sheet.onpointerleave = (event) => event.pointerType === "mouse" && tell("leave", event);
}

// Sliders over a picture. `source` is a kernel or a recording. Returns the function that updates them.
function makeView(parent, figure, source) {
  const bar = add(parent, "div", { className: "sliders" });
  const sheet = add(add(parent, "div", { className: "window" }), "div", { className: "sheet" });
  sheet.style.width = `${figure.width}px`;
  sheet.innerHTML = `<svg role="img" viewBox="0 0 ${figure.size.join(" ")}"></svg>`;
  const svg = sheet.firstChild;
  svg.setAttribute("aria-label", figure.description);
  const error = add(parent, "pre", { role: "alert" });
  const notice = add(parent, "p", { role: "status" });
  if (figure.pointer) followPointer(sheet, figure.drag, source.point);

  let shown = null;
  const arrived = () => String(shown?.at) === String(source.at);
  const sliders = figure.sliders.map((described, k) => {
    const move = (index) => {
      source.move(source.at.with(k, index), k);
      sliders[k].show(index, described.labels[shown?.at[k]]);
    };
    const slider = makeSlider(bar, described, move, arrived);
    for (const type of ["pointerenter", "focusin"]) slider.row.addEventListener(type, () => source.attend?.(k));
    return slider;
  });

  return function update() {
    const best = source.best() ?? shown;
    if (best !== shown && best.frame) paint(svg, best.frame);
    shown = best;
    // The handle is where the hand put it, but the number is always that of the picture.
    sliders.forEach((slider, k) => slider.show(source.at[k], figure.sliders[k].labels[shown?.at[k]] ?? ""));
    if (error.textContent !== (shown?.error ?? "")) error.textContent = shown.error ?? "";
    if (notice.textContent !== source.notice) notice.textContent = source.notice;
    svg.classList.toggle("stale", Boolean(shown?.error) || (source.notice === NO_KERNEL && !arrived()));
  };
}

// The frames of one figure in a notebook, shared by all of its views.
class Kernel {
  views = new Map(); // each view's element, and the function that updates it
  kept = new Map();
  asked = new Set(); // the positions on their way
  waiting = { tick: 0, pointer: 0 };
  inbox = []; // frames in play arrive in bunches, and each waits for a screen frame of its own
  events = [];
  active = null; // the slider whose row is worth having
  notice = "";
  latency = 10; // milliseconds there and back,
  took = 10; // and to draw a frame
  room = MOST_FRAMES;

  constructor(model) {
    this.model = model;
    this.fallback = model.get("opening");
    this.at = this.fallback.at ?? model.get("figure").sliders.map(() => 0);
    model.on("msg:custom", (message) => {
      this.inbox.push(message);
      if (message.done === "tick") this.wake();
      else for (const each of this.inbox.splice(0)) this.receive(each);
    });
    model.on("change:playing", () => this.wake());
  }

  send(message) {
    this.silence ??= setTimeout(() => {
      this.notice = NO_KERNEL;
      this.wake();
    }, PATIENCE);
    try {
      this.model.send(message);
    } catch {
      // The kernel has gone, as its silence will tell.
    }
  }

  greet() {
    this.greeting = true;
    this.greetedAt = performance.now();
    this.asked.clear();
    this.waiting = { tick: 0, pointer: 0 };
    this.send({ hello: true });
  }

  receive(message) {
    clearTimeout(this.silence);
    this.silence = null;
    this.notice = "";
    if (message.forget && !message.at) {
      // A cell has run. The picture stays, and nothing more is asked for until a slider is touched.
      this.fallback = this.best();
      this.resting = String(this.fallback?.at) === String(this.at);
    }
    if (message.forget) this.kept.clear();
    if (message.move) this.at = message.move;
    if (message.welcome && this.greeting && !this.touched) this.at = message.welcome;
    if (message.done in this.waiting) this.waiting[message.done] = Math.max(this.waiting[message.done] - 1, 0);
    if (message.at) this.keep(message);
    this.ask();
    this.wake();
  }

  keep({ at, frame, error, serial, whole, took }) {
    const key = String(at);
    if (whole || error) this.greeting = false;
    if (frame) {
      // A number stands for that fragment of the frame before, so after a gap the kernel must start afresh.
      if (!whole && serial !== this.serial + 1) return this.greeting || this.greet();
      frame = frame.map((fragment) => (typeof fragment === "number" ? this.previous[fragment] : fragment));
      Object.assign(this, { previous: frame, serial, took, fallback: null });
      const characters = frame.reduce((sum, fragment) => sum + fragment.length, 0);
      this.room = Math.max(Math.min(MOST_FRAMES, Math.floor(MOST_CHARACTERS / characters)), 2);
      if (this.timed) this.latency = performance.now() - this.timed - took;
    }
    this.timed = null;
    this.asked.delete(key);
    this.kept.delete(key);
    this.kept.set(key, { at, frame, error });
    for (const oldest of this.kept.keys()) {
      if (this.kept.size <= this.room) break;
      this.kept.delete(oldest);
    }
  }

  // The positions along the active slider, nearest first.
  row() {
    const k = this.active;
    const row = [this.at];
    const length = this.model.get("figure").sliders[k]?.labels.length ?? 0;
    for (let distance = 1; distance < Math.min(length, this.room / 4); distance++) {
      for (const index of [this.at[k] + distance, this.at[k] - distance]) {
        if (index >= 0 && index < length) row.push(this.at.with(k, index));
      }
    }
    return row;
  }

  best() {
    const nearest = this.row().find((at) => this.kept.has(String(at)));
    return nearest ? this.kept.get(String(nearest)) : this.fallback?.frame && this.fallback;
  }

  // Enough requests to keep a distant kernel busy, and so few that a cell never waits behind them.
  get inFlight() {
    const frames = Math.min(Math.max(this.latency, 1), LONGEST_QUEUE) / this.took;
    return 1 + Math.ceil(frames);
  }

  ask() {
    if (this.greeting || !this.views.size) return;
    const alone = !this.asked.size && !this.kept.has(String(this.at)); // the hand is waiting for this one
    const wanted = alone || this.took > LONGEST_QUEUE || this.model.get("playing") ? [this.at] : this.row();
    for (const at of this.resting ? [] : wanted) {
      if (this.asked.size >= this.inFlight + (at === this.at ? 1 : 0)) break;
      if (this.kept.has(String(at)) || this.asked.has(String(at))) continue;
      if (!this.asked.size) this.timed = performance.now(); // it has no others to wait behind
      this.asked.add(String(at));
      this.send({ want: at });
    }
    if (this.events.length && !this.waiting.pointer) {
      this.waiting.pointer++;
      this.send({ pointer: this.events.splice(0) });
    }
  }

  attend(k) {
    this.active = k;
    this.resting = false;
    this.ask();
  }

  move(at, k) {
    Object.assign(this, { at, touched: true });
    // Requests may have been lost with the connection.
    if (this.notice && performance.now() - this.greetedAt > PATIENCE) this.greet();
    this.attend(k);
    this.wake();
    clearTimeout(this.telling);
    this.telling = setTimeout(() => this.send({ moved: this.at }), 100);
  }

  point = (event) => {
    if (event[0] === "move" && this.events.at(-1)?.[0] === "move") this.events.pop();
    if (!this.notice) this.events.push(event);
    this.ask();
  };

  visible() {
    return [...this.views.keys()].some((element) => element.offsetParent);
  }

  // Update the views at the next screen frame, and in play at every one.
  wake() {
    this.woken ??= requestAnimationFrame(() => {
      this.woken = null;
      if (this.inbox.length) this.receive(this.inbox.shift());
      const playing = this.model.get("playing") && this.views.size > 0;
      if (playing && this.waiting.tick < this.inFlight && this.visible()) {
        if (!this.waiting.tick) this.timed = performance.now();
        this.waiting.tick++;
        this.send({ tick: true });
      }
      for (const update of this.views.values()) update();
      if (playing && !this.notice) this.wake();
    });
  }
}

export function notebookFigure() {
  let kernel;
  return {
    initialize({ model }) {
      kernel = new Kernel(model);
    },
    render({ model, el }) {
      const host = add(el, "div", { className: "nnviz-live" });
      const inside = add(shadow(host), "div");
      const build = () => {
        inside.replaceChildren();
        kernel.views.set(host, makeView(inside, model.get("figure"), kernel));
        kernel.wake();
      };
      build();
      model.on("change:figure", build);
      if (kernel.views.size === 1) kernel.greet();
      return () => {
        kernel.views.delete(host);
        if (!kernel.views.size && model.get("playing")) {
          model.set("playing", false);
          model.save_changes();
        }
      };
    },
  };
}

export function notebookSlider({ model, el }) {
  const inside = add(shadow(add(el, "div", { className: "nnviz-slider" })), "div");
  let slider;
  const show = () => slider.show(model.get("index"), model.get("text") || model.get("_options_labels")[model.get("index")]);
  const move = (index) => {
    model.set("index", index);
    model.save_changes();
  };
  const build = () => {
    const traits = ["description", "plays", "buttons", "disabled"].map((name) => [name, model.get(name)]);
    inside.replaceChildren();
    slider = makeSlider(inside, { ...Object.fromEntries(traits), labels: model.get("_options_labels") }, move, () => true);
    show();
  };
  build();
  for (const name of ["index", "text"]) model.on(`change:${name}`, show);
  for (const name of ["_options_labels", "description", "disabled"]) model.on(`change:${name}`, build);
}

// Narrow the picture to its first panel, and return a window on each of the others. `edges` run from 0 to 1.
function wrap(sheet, { width, size }, edges) {
  sheet.classList.add("wrapped");
  const panels = edges.slice(1).map((right, k) => {
    const panel = k === 0 ? sheet.firstChild : sheet.appendChild(sheet.firstChild.cloneNode());
    const share = right - edges[k];
    panel.setAttribute("viewBox", `${edges[k] * size[0]} 0 ${share * size[0]} ${size[1]}`);
    Object.assign(panel.style, { flex: `${100 * share} ${0.55 * share * width}px`, maxWidth: `${0.75 * share * width}px` });
    if (k > 0) Object.assign(panel, { role: null, ariaHidden: "true" });
    return panel;
  });
  return panels.slice(1);
}

async function showRecording(host, packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { figure, at, note, fragments, frames } = await new Response(unpacked).json();
  const source = {
    at,
    notice: note,
    move(position) {
      source.at = position;
      update();
      for (const panel of panels) paint(panel, source.best().frame);
    },
    best() {
      const number = source.at.reduce((sum, index, k) => sum * figure.sliders[k].labels.length + index, 0);
      return { at: source.at, frame: frames[number].map((fragment) => fragments[fragment]) };
    },
  };
  const root = shadow(host);
  const update = makeView(root, figure, source);
  // On a phone, a wide figure wraps or scrolls sideways, rather than shrink beyond reading.
  const sheet = root.querySelector(".sheet");
  const wraps = host.dataset.panels && host.clientWidth < 0.6 * figure.width;
  const panels = wraps ? wrap(sheet, figure, JSON.parse(host.dataset.panels)) : [];
  if (!wraps && figure.width > 640) sheet.style.minWidth = `${0.6 * figure.width}px`;
  add(root, "slot", { name: "note" });
  source.move(at);
  host.dataset.ready = "true";
}

// A page opened from disk cannot fetch, but it can load a script.
export function showRecordings() {
  const load = (host) => {
    const script = add(document.head, "script", { src: host.dataset.src });
    script.onload = () => showRecording(host, script.recording);
  };
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        load(target);
      }
    },
    { rootMargin: "600px" },
  );
  for (const host of document.querySelectorAll(".nnviz-live[data-src]")) watcher.observe(host);
  for (const host of document.querySelectorAll(".nnviz-live[data-recording]")) showRecording(host, host.dataset.recording);
}
