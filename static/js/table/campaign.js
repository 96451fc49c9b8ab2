// In a campaign's battle: goes where the group goes, and opens what the GM shows.

import { $, on, page, url } from "../core/page.js";
import { load } from "../core/requests.js";

if (page.role === "gm") import("./campaign-dialogs.js");

const news = () => $("#campaign-news")?.dataset ?? {};
// The GM may open a battle that the group has left, and stay there.
let follows = !("owner" in $("#campaign").dataset);
let showing = "";

function followGroup() {
  const { status } = news();
  if (status === "left" && follows) location.replace(url("follow/") + (location.hash === "#tv" ? "#tv" : ""));
  follows = status === "current" || (follows && status !== "left");
}

// A player is shown each once, and finds it in the menu after that. A spectator's screen shows it for as long as it lasts.
function showHandout() {
  const { campaign, handout = "" } = news();
  if (handout === showing) return;
  showing = handout;
  const [id, shownAt = ""] = handout.split(" ");
  const key = `handout-${campaign}-${$(".seat-name")?.textContent}`;
  if (id && (page.role === "spectator" || shownAt > (localStorage.getItem(key) ?? ""))) {
    localStorage.setItem(key, shownAt);
    htmx.process($("#open-handout"));
    load($("#open-handout"), { open: id });
  } else if ($("#dialog[open] .on-show")) $("#dialog").close();
}

function keepUp() {
  followGroup();
  if (news().status !== "left") showHandout();
}

on("changed", keepUp);
keepUp();
