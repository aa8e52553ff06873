// The banner with a finding or the wrong element, and its places side by side.

/** @import { Place } from "../data/recording.js" */
import { recording } from "../data/recording.js";
import { counted, lineName, sourceLines } from "../data/words.js";
import { jump, position, tell } from "../position.js";
import { make, makeButton, part } from "./elements.js";

/** @type {{kind: string, isError: boolean, message: string, places: Place[]}[]} */
const troubles = recording.findings.map(({ kind, is_error: isError, message, count, places }) => ({
  kind,
  isError,
  message: count > 1 ? `${message} (${counted(count, "time")})` : message,
  places,
}));
if (recording.wrong) {
  const { name, value, expected, place } = recording.wrong;
  const message = `${name} is ${value}, and should be ${expected}. `;
  const advice = place?.step === undefined ? "" : "Click the values that went into it, to follow them back.";
  troubles.push({
    kind: "wrong element",
    isError: true,
    message: message + (place ? advice : "Nothing wrote it."),
    places: place ? [place] : [],
  });
}

let shownTrouble = 0;
/** The banner follows the reader to a step of another trouble, but only on arriving there. */
let followedStep = -1;

/**
 * Says why a place has no step, and how to get it.
 * @param {Place} place
 */
function whyNoStep({ dispatch, workgroup, wave }) {
  const { launch } = recording;
  if (dispatch !== undefined && dispatch !== launch.dispatch) return `It is in dispatch ${dispatch}, which is not recorded.`;
  if (workgroup && `${workgroup}` !== `${launch.workgroup}`) return `To see it, record --workgroup ${workgroup}.`;
  return wave === undefined ? "" : "Its step is not in the recording.";
}

/** @param {Place} place */
function placeCard(place) {
  const { label, line, wave, lane, step } = place;
  const where = [line !== undefined && lineName(line), wave !== undefined && `wave ${wave}`, lane !== undefined && `lane ${lane}`];
  const { file = 0, number = null } = line === undefined ? {} : recording.lines[line];
  const text = number === null ? "" : (sourceLines[file]?.[number - 1] ?? "");
  const isHere = step === position.step && (lane ?? position.lane) === position.lane;
  const way = step === undefined ? whyNoStep(place) : make("span", "way", isHere ? "shown below" : "go to this step");
  const content = [
    make("strong", "", label),
    make("code", "", text.trim()),
    make("span", "quiet", make("span", "", where.filter(Boolean).join(", ")), way),
  ];
  const className = isHere ? "place current" : "place";
  const card = step === undefined ? make("div", className, ...content) : makeButton(className, () => jump({ ...place, step }), ...content);
  card.title = `${label}\n${text.trim()}`;
  return card;
}

/**
 * Sets what a message has between backticks as code.
 * @param {string} message
 */
function withCode(message) {
  return message.split("`").map((piece, index) => (index % 2 === 1 ? make("code", "", piece) : piece));
}

function nextTroubleButton() {
  const showNext = () => {
    shownTrouble = (shownTrouble + 1) % troubles.length;
    tell("");
  };
  return makeButton("more", showNext, `Show the next (this is ${shownTrouble + 1} of ${troubles.length})`);
}

export function drawTrouble() {
  if (troubles.length === 0) return;
  const isAtStep = (/** @type {(typeof troubles)[number]} */ it) => it.places.some(place => place.step === position.step);
  if (followedStep !== position.step && !isAtStep(troubles[shownTrouble]) && troubles.some(isAtStep)) {
    shownTrouble = troubles.findIndex(isAtStep);
  }
  followedStep = position.step;

  const { kind, isError, message, places } = troubles[shownTrouble];
  const more = troubles.length > 1 ? [nextTroubleButton()] : [];
  const banner = part("trouble");
  banner.hidden = false;
  banner.className = isError ? "is-error" : "";
  banner.replaceChildren(make("p", "", make("strong", "kind", kind), " ", ...withCode(message), ...more), ...places.map(placeCard));
}
