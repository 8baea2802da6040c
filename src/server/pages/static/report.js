
// Loads the report again when there are new results. It keeps its view in its address, and waits while it is being used.
async function followReport(frame) {
  const inside = frame.contentDocument;
  const isInUse = inside?.querySelector("dialog[open], input:focus") || !inside?.location.pathname.endsWith("/report.html");
  const response = document.hidden || isInUse ? null : await fetchPage(frame.dataset.revisions).catch(() => null);
  const revision = response?.ok ? await response.text() : "";
  if (revision && revision !== frame.dataset.revision) {
    frame.dataset.revision = revision;
    frame.contentWindow.location.reload();
  }
  setTimeout(followReport, RETRY_MS, frame);
}

if (byId("report")) setTimeout(followReport, RETRY_MS, byId("report"));
