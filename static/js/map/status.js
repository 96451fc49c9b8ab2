// Copies what the server says of the whole battle, such as its phase, to the body, where the stylesheets read it.

import { $, on, page } from "../core/page.js";

const showStatus = () => Object.assign(page, $("#heading-text").dataset);

on("htmx:finally:swap", showStatus);
showStatus();
