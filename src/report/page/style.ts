export const STYLE = `
:root { --ink: #1d2733; --soft: #566270; --rule: #d9dee3; --accent: #14504a; --wash: #f4f6f6;
  --serif: Charter, "Bitstream Charter", "Sitka Text", Cambria, Georgia, "Liberation Serif", serif; color-scheme: light; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 1104px; margin: 0 auto; padding: 28px 32px 48px; color: var(--ink); background: #fff; overflow-wrap: anywhere;
  font: 15px/1.5 -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif; counter-reset: figure table; }
h1, h2, h3, p, ul, dl, dd, figure, pre { margin: 0; }
button, input { font: inherit; color: inherit; }
button { padding: 0; border: 0; background: none; cursor: pointer; }
.masthead { display: flex; justify-content: space-between; align-items: baseline; padding-bottom: 8px; border-bottom: 3px solid var(--accent); color: var(--accent); }
.masthead b { font-size: 18px; letter-spacing: -.01em; }
.masthead span, .verdict h2 { font-size: 12px; font-weight: 700; letter-spacing: .08em; text-transform: uppercase; }
h1 { margin-top: 24px; text-wrap: balance; font: 700 38px/1.12 var(--serif); letter-spacing: -.01em; }
.subtitle { margin-top: 6px; color: var(--soft); font-size: 16px; }
.notice { margin-top: 16px; padding: 8px 14px; background: #fdf3d7; font-size: 14px; }
.lead { display: grid; grid-template: auto 1fr / minmax(0, 1fr) minmax(0, 1fr); gap: 18px 56px; margin-top: 28px; }
.lead > figure { grid-area: 1 / 2 / 3; }
.verdict h2::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 8px; border-radius: 50%; background: currentColor; }
.good { color: #0b6b53; } .caution { color: #96590a; } .bad { color: #b02a1e; }
.verdict > p { margin-top: 8px; font: 22px/1.32 var(--serif); }
.verdict dl { display: flex; gap: 16px; margin-top: 20px; padding: 14px 0; border-block: 1px solid var(--rule); }
.verdict dl div { flex: 1; display: flex; flex-direction: column-reverse; justify-content: flex-end; }
.verdict dl div:first-child { flex: 1.3; } .verdict dl div:last-child { flex: .8; }
dt { color: var(--soft); font-size: 12.5px; line-height: 1.3; }
dd { color: var(--accent); font-size: 28px; font-weight: 700; line-height: 1.25; letter-spacing: -.02em; overflow-wrap: normal; }
dd small { font-size: 13px; font-weight: 400; letter-spacing: 0; }
ul { padding-left: 18px; font-size: 14px; } li + li { margin-top: 5px; } li::marker { color: #9aa5b1; }
nav { display: flex; flex-wrap: wrap; gap: 4px 24px; margin-top: 32px; padding: 10px 14px; background: var(--wash); font-size: 13.5px; }
nav a { color: var(--accent); font-weight: 600; text-decoration: none; } nav a:hover { text-decoration: underline; }
nav ~ section { margin-top: 48px; }
section > h2 { padding-top: 10px; border-top: 1px solid var(--ink); font: 700 25px/1.2 var(--serif); }
.introduction { max-width: 46em; margin-top: 6px; color: var(--soft); }
.parts, .multiples { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 36px 56px; align-items: start; }
.parts { margin-top: 22px; }
.multiples { grid-template-columns: repeat(3, minmax(0, 1fr)); column-gap: 24px; }
@media (min-width: 981px) { .multiples figure > svg { font-size: 15px; } }
.stack > * + * { margin-top: 28px; }
.choices { max-width: 50em; }
.table + ul { margin-top: 14px; }
.wide { grid-column: 1 / -1; }
h3 { font-size: 15px; line-height: 1.3; }
figure h3::before, .table h3::before { margin-right: 7px; color: var(--accent); font-weight: 400; }
figure h3::before { counter-increment: figure; content: "Figure " counter(figure); }
.table h3::before { counter-increment: table; content: "Table " counter(table); }
figcaption { margin-bottom: 10px; }
h3 + p { margin-top: 2px; color: var(--soft); font-size: 13px; line-height: 1.35; }
h3 + ul { margin-top: 8px; }
figure > svg { display: block; width: 100%; height: auto; }
figure > svg + svg { margin-top: 4px; }
figure footer { display: flex; gap: 16px; align-items: baseline; justify-content: space-between; margin-top: 6px; }
figure footer, .note, body > footer { color: var(--soft); font-size: 12px; line-height: 1.4; }
.note { margin-top: 8px; }
.save { flex: none; color: var(--accent); text-decoration: underline; text-decoration-color: #b5c4c2; text-underline-offset: 3px; }
.hovered { stroke: var(--ink); stroke-width: 1.5px; vector-effect: non-scaling-stroke; }
#tip { position: fixed; max-width: 280px; padding: 7px 10px; border-radius: 3px; background: var(--ink); color: #fff; font-size: 12.5px; line-height: 1.4; white-space: pre-line; pointer-events: none; }
#tip::first-line { font-weight: 700; }
.scroll { margin-top: 10px; overflow-x: auto;
  background: linear-gradient(to left, #fff 40%, #fff0) right / 48px 100% no-repeat local, linear-gradient(to left, #1d273330, #1d273300) right / 14px 100% no-repeat; }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 5px 8px; } :is(th, td):first-child { padding-left: 0; } :is(th, td):last-child { padding-right: 0; }
th { border-bottom: 1px solid var(--ink); font-size: 12.5px; line-height: 1.25; vertical-align: bottom; }
th button { text-align: inherit; }
.groups th { padding-bottom: 0; border: 0; } .groups span { display: block; padding-bottom: 3px; border-bottom: 1px solid var(--rule); }
td { border-bottom: 1px solid var(--rule); white-space: nowrap; }
td.text { max-width: 26em; overflow: hidden; text-overflow: ellipsis; }
td svg { margin-right: 7px; }
.text { text-align: left; } .number { text-align: right; } .number + .text { padding-left: 24px; }
tbody tr:hover { background: var(--wash); }
[aria-sort=ascending] button::after { content: " ↑"; } [aria-sort=descending] button::after { content: " ↓"; }
.controls { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; font-size: 13.5px; }
.controls input { flex: 0 1 300px; } .controls output { margin-left: auto; padding-right: 6px; color: var(--soft); }
.controls input, .controls button { padding: 5px 12px; border: 1px solid #b9c1c9; border-radius: 3px; }
.controls :disabled { opacity: .4; cursor: default; }
pre { margin-top: 8px; padding: 10px 12px; background: var(--wash); white-space: pre-wrap; }
pre, code { font: 12px/1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
body > footer { margin-top: 48px; padding-top: 10px; border-top: 3px solid var(--accent); }
@media screen and (max-width: 980px) { .multiples { grid-template-columns: repeat(2, minmax(0, 1fr)); } .lead, .parts { column-gap: 28px; } }
@media screen and (max-width: 720px) {
  figure > svg { font-size: 13px; }
  body { max-width: 540px; padding: 16px 16px 32px; }
  h1 { font-size: 28px; } .verdict > p { font-size: 19px; } dd { font-size: 22px; }
  .lead, .parts, .multiples { grid-template: none / minmax(0, 1fr); } .lead > figure { grid-area: auto; }
  .controls input { flex: 1 0 100%; font-size: 16px; } .controls output { margin: 0 auto 0 0; }
}
@page { margin: 16mm 14mm; }
@media print {
  body { max-width: none; padding: 0; zoom: .72; print-color-adjust: exact; }
  nav, .save, .controls input, .controls button, #tip { display: none; }
  figure, .table, .parts > div:not(.multiples) { break-inside: avoid; }
  section > h2, .introduction { break-after: avoid; }
  .lead, .parts { column-gap: 36px; } .scroll { overflow: visible; background: none; } td { white-space: normal; }
}
`;
