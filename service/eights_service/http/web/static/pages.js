// What every page runs.

import "./forms.js";
import { keepFresh, localiseTimes } from "./live.js";

// The answer to a form may name the page that a reload should open, so that the form isn't sent again.
if (document.body.dataset.reloadAt) history.replaceState(null, "", document.body.dataset.reloadAt);
localiseTimes(document);
keepFresh();
