// Types for `tsc --checkJs`. Browsers never load this file.

declare const htmx: {
  process(root: Element): void;
  swap(context: { sourceElement: Element; target: Element; swap: string; text: string }): Promise<void>;
  trigger(on: Element, type: string, detail?: object, bubbles?: boolean): boolean;
};

/** A place on the screen, in pixels. */
type Spot = { x: number; y: number };

/** An element found by a selector. Its tag is unknown, so it has the members of each kind that the scripts use. */
interface PageElement
  extends HTMLInputElement,
    Pick<HTMLAnchorElement, "hash" | "search">,
    Pick<HTMLDialogElement, "close" | "open" | "showModal">,
    Pick<HTMLFormElement, "action" | "reset">,
    Pick<HTMLSelectElement, "options">,
    Pick<SVGSVGElement, "getScreenCTM"> {
  elements: Record<string, PageElement> & Iterable<PageElement>;
}

interface ParentNode {
  querySelector(selector: string): PageElement;
  querySelectorAll(selector: string): NodeListOf<PageElement>;
}

interface Element {
  closest(selector: string): PageElement;
}

interface Document {
  readonly activeElement: PageElement;
  getElementsByName(name: string): NodeListOf<PageElement>;
}

/** Skirmish's own events, which `emit` sends. */
interface SkirmishEvents {
  /** A push has been applied. */
  changed: Event;
  /** A recap has skipped ahead. */
  cut: Event;
  /** The battle has gone back to a backup. */
  restored: Event;
  /** The command of the form in `detail` was accepted. If a push has removed that, the target is what held it. */
  done: CustomEvent;
  /** A unit was picked, or put down. */
  picked: Event;
  /** The picked unit's card has been shown, changed or taken away. */
  card: Event;
  /** A fragment has come from the server, or been taken back. */
  held: Event;
  /** The level in view has changed. */
  level: Event;
  /** The tool in hand may have changed. */
  tool: Event;
  /** The map was panned or zoomed. */
  camera: Event;
  /** The line of the log that is its target starts to play on the map, and has `ms` until the next. */
  effect: CustomEvent<{ places: number[][]; level: number; shape: string; ms: number }>;
}

type PageEvents = DocumentEventMap & SkirmishEvents & Record<`htmx:${string}`, CustomEvent>;

type Listen = <Type extends keyof PageEvents>(
  type: Type,
  handler: (event: PageEvents[Type] & { target: PageElement }) => unknown,
) => void;
