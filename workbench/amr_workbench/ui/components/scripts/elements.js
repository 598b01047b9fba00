// Builds an element. Strings become text, never markup.
function make(tag, properties = {}, ...children) {
    const { dataset = {}, ...others } = properties;
    const element = Object.assign(document.createElement(tag), others);
    Object.assign(element.dataset, dataset);
    element.append(...children.flat().filter(child => child || child === 0));
    return element;
}

// The second click of a double click does nothing.
function button(text, action, properties = {}) {
    const onclick = event => event.detail < 2 && action(event);
    return make("button", { onclick, ...properties }, text);
}

// A component's one element, which keeps its state from one drawing of the page to the next.
function rootIn(parent, className) {
    return parent.querySelector(`.${className}`) ?? parent.appendChild(make("div", { className }));
}
