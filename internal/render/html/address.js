// Reads and writes the page's address, which holds all that the reader has chosen:
//
//   #PLACE?q=SEARCH&case=TITLE&FILTER=VALUE&open=ID
//
// PLACE is the id of an element. The query is called the view.

function readAddress() {
  const [, place, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { place, view: new URLSearchParams(query) };
}

function formatAddress(place, view) {
  const query = view.toString().replaceAll("%2F", "/");
  return query ? `#${place}?${query}` : `#${place}`;
}

// writeAddress changes the address. With isNewStep, Back returns to the old one.
// The history's state is never null here, which tells these addresses from one that was typed.
function writeAddress(place, view, isNewStep) {
  const address = formatAddress(place, view);
  if (isNewStep && address !== location.hash) history.pushState({}, "", address);
  else history.replaceState({}, "", address);
}

// reveal opens any fold around an element, scrolls to it and gives it the focus.
function reveal(element) {
  for (let around = element.parentElement; around; around = around.parentElement) {
    if (around.matches(".fold")) around.open = true;
  }
  if (!element.matches("summary")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

