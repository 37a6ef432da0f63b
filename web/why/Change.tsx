export default function Change(_: { entry: number }) {
  return null;
}
