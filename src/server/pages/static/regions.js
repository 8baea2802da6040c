"use strict";
// Every page works without these scripts. With them, a form or a finished task replaces only its own region of the
// page, so that nothing typed elsewhere on it is lost.
const byId = (id) => document.getElementById(id);
const RETRY_MS = 2000;

function fetchPage(address, options = {}) {
  return fetch(address, { ...options, headers: { "X-Requested-With": "fetch" } });
}

async function replaceRegion(id, response) {
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
  const old = byId(id);
  if (!fresh || !old) return;
  const hadFocus = old.contains(document.activeElement);
  old.replaceWith(fresh);
  if (hadFocus) fresh.focus({ preventScroll: true });
  follow(fresh);
}

// A server that is restarting is asked again. If the session has ended, the page is loaded anew and so asks to sign in.
async function refresh(region) {
  if (!region.isConnected) return;
  const response = await fetchPage(region.dataset.address).catch(() => null);
  if (response?.ok) await replaceRegion(region.id, response);
  else if (response?.status === 401) location.reload();
  else if (response?.status === 404) region.replaceChildren();
  else setTimeout(refresh, RETRY_MS, region);
}

function follow(region) {
  if ("poll" in region.dataset) setTimeout(refresh, RETRY_MS / 2, region);
  const status = region.querySelector("[data-progress]");
  if (!status) return;
  // A browser keeps only six connections to a site, so a hidden tab gives up its stream.
  if (document.hidden) return document.addEventListener("visibilitychange", () => refresh(region), { once: true });
  const events = new EventSource(status.dataset.progress);
  const stop = (then) => {
    events.close();
    document.removeEventListener("visibilitychange", onHidden);
    then();
  };
  const onHidden = () => stop(() => follow(region));
  document.addEventListener("visibilitychange", onHidden);
  events.onmessage = ({ data }) => (status.textContent = data);
  events.addEventListener("done", () => stop(() => refresh(region)));
  events.onerror = () => stop(() => setTimeout(refresh, RETRY_MS, region));
}

function tell(form, words) {
  document.querySelector(".refusal")?.remove();
  if (!words) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice bad refusal", role: "alert", textContent: words });
  (form.isConnected ? form : byId("main").firstElementChild).after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

// `updates` names the region that the answer replaces. With `leaves`, a form that succeeds goes on to its answer's page.
async function send(form, button, { updates, leaves }) {
  const fields = new FormData(form, button);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const response = await fetchPage(button?.getAttribute("formaction") ?? form.getAttribute("action"), { method: "POST", body });
  if (response.ok) {
    tell(form, "");
    form.dispatchEvent(new CustomEvent("sent", { detail: { updates } }));
    if (leaves !== undefined) return location.assign(response.url);
    await replaceRegion(updates, response);
    if (updates === "trial") byId(updates).scrollIntoView({ block: "nearest" });
    return;
  }
  // A proxy refuses in its own words, which are not JSON.
  const { error } = await response.json().catch(() => ({ error: byId("main").dataset[response.status === 413 ? "tooLarge" : "offline"] }));
  // What the page said no longer holds, so it is brought up to date before the person decides again.
  if (response.status === 409) await replaceRegion(updates, await fetchPage(location.pathname));
  tell(form, error);
}

addEventListener("submit", async (event) => {
  const form = event.target;
  const wishes = { ...form.dataset, ...event.submitter?.dataset };
  if (wishes.confirm && !confirm(wishes.confirm)) return event.preventDefault();
  if (!("updates" in wishes || "leaves" in wishes)) return;
  event.preventDefault();
  // A second click must not use a second attempt.
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  let isLeaving = false;
  form.addEventListener("sent", () => (isLeaving = "leaves" in wishes), { once: true });
  await send(form, event.submitter, wishes).catch(() => tell(form, byId("main").dataset.offline));
  if (!isLeaving) form.ariaBusy = null;
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

document.querySelectorAll("[data-address]").forEach(follow);
