// The reply box. The server has turned each mailto: link into a fragment of this page's address.
const form = document.querySelector("main form");
const { text, subject } = form.elements;
const send = form.querySelector("button");

function fit() {
  text.rows = Math.max(2, text.value.split("\n").length);
}

function takeLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("subject") && !fields.has("body")) return;
  subject.value = fields.get("subject") ?? "";
  text.value = (fields.get("body") ?? "").replace(/\r?\n$/, "");
  if (subject.value) form.querySelector("label").textContent = subject.value;
  // So that the same button works a second time.
  history.replaceState(null, "", location.pathname + location.search);
  fit();
  // Not the box: on a phone its keyboard would cover the mail.
  send.focus();
}

addEventListener("hashchange", takeLink);
addEventListener("pageshow", () => {
  send.disabled = false;
  takeLink();
});
text.addEventListener("input", fit);
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send.click();
});
form.addEventListener("submit", () => {
  send.disabled = true;
});
document.querySelector("nav [aria-current]").scrollIntoView({ block: "nearest" });

// Mail also comes by the clock, and the server may be stopped and started again.
const { root, newest } = document.querySelector("main").dataset;
setInterval(async () => {
  const answer = await fetch(`${root}/newest`).catch(() => null);
  document.getElementById("stopped").hidden = answer !== null;
  send.disabled = answer === null;
  if (answer?.status === 403) location.reload();
  if (answer?.ok) document.getElementById("arrived").hidden = (await answer.text()) === newest;
}, 3000);
