export default function Changes(_: { target?: { kind: string; key: string } }) {
  return null;
}
