const SVG = 'http://www.w3.org/2000/svg';
const PAINTS = ['fill', 'stroke'];

/** A chart on the page as a file that needs no style sheet: its drawings, and its texts marked `data-exported`. */
export function toSvg(chart: Element): string {
  const frame = chart.getBoundingClientRect();
  const { backgroundColor, fontFamily } = getComputedStyle(chart);
  const [width, height] = [Math.round(frame.width), Math.round(frame.height)];
  const root = create('svg', {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: 'img',
    'font-family': fontFamily,
  });
  root.append(
    create('title', {}, chart.querySelector('[role=img]')?.ariaLabel ?? ''),
    create('rect', { width, height, fill: backgroundColor }),
  );
  for (const part of chart.querySelectorAll('svg:not(header *), [data-exported]')) {
    const box = part.getBoundingClientRect();
    const [x, y] = [box.left - frame.left, box.top - frame.top];
    const { color, fontSize, fontWeight } = getComputedStyle(part);
    const font = { fill: color, 'font-size': fontSize, 'font-weight': fontWeight, 'dominant-baseline': 'central' };
    if (part instanceof SVGElement)
      root.appendChild(create('g', { transform: `translate(${x} ${y})` })).append(resolved(part));
    else root.append(create('text', { x, y: y + box.height / 2, ...font }, part.textContent));
  }
  return new XMLSerializer().serializeToString(root);
}

/** A copy with the theme's colours written out. */
function resolved(original: Element): Element {
  const copy = create(original.localName, {});
  for (const { name, value } of original.attributes) {
    if (/^(class|style|role|tabindex|aria-.*)$/.test(name)) continue;
    const isThemed = PAINTS.includes(name) && value.startsWith('var(');
    copy.setAttribute(name, isThemed ? getComputedStyle(original).getPropertyValue(name) : value);
  }
  for (const child of original.childNodes)
    copy.append(child instanceof Element ? resolved(child) : printable(child.textContent ?? ''));
  return copy;
}

function create(name: string, attributes: Record<string, string | number>, text = ''): Element {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = printable(text);
  return element;
}

/** XML has no way to write a control character. */
const printable = (text: string): string => text.replaceAll(/\p{Cc}/gu, ' ');
