// The error page's way back, offered when there is somewhere to go back to.

const button = document.querySelector("#back");
button.hidden = history.length < 2;
button.addEventListener("click", () => history.back());
