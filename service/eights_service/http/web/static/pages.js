// What every page runs.

import "./forms.js";
import { keepFresh } from "./live.js";
import { writeTimes } from "./times.js";

// The answer to a form may name the page that a reload should open, so that the form isn't sent again.
if (document.body.dataset.reloadAt) history.replaceState(null, "", document.body.dataset.reloadAt);
writeTimes(document);
keepFresh();
