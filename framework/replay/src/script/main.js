// Draws the views, and draws them again whenever the position changes.

import { recording } from "./data/recording.js";
import { steps, troublePlaces } from "./data/steps.js";
import { changes, go } from "./position.js";
import { addControls, drawControls } from "./views/controls.js";
import { part } from "./views/elements.js";
import { drawMemory } from "./views/memory.js";
import { drawStatus, listenToCells } from "./views/pointing.js";
import { drawSource } from "./views/source.js";
import { drawTimeline } from "./views/timeline.js";
import { drawTrouble } from "./views/trouble.js";
import { drawWave } from "./views/wave.js";

/** The lanes take the room that they need, so they are drawn before the panes that share the rest. */
function draw() {
  drawTrouble();
  drawControls();
  drawTimeline();
  drawStatus();
  drawWave();
  drawSource();
  drawMemory();
}

if (steps.length === 0) {
  drawTrouble();
  part("moment").textContent = "The workgroup took no step.";
} else {
  addControls();
  listenToCells();
  changes.addEventListener("change", draw);
  window.addEventListener("resize", draw);
  go(troublePlaces.find(place => place.step === recording.focus) ?? { step: recording.focus ?? 0 });
}
