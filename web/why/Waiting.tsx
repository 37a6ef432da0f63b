export default function Waiting(_: { target: { kind: string; key: string } }) {
  return null;
}
