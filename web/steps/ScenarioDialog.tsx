export default function ScenarioDialog() {
  return null;
}
