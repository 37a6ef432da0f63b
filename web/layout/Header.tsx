import { type DialogName, useStore } from '../store.ts';
import { Button } from '../ui/Button.tsx';

const show = (dialog: DialogName) => () => useStore.setState({ dialog });

export default function Header() {
  return (
    <header>
      <Button onClick={show('sweep')}>Sweep</Button>
      <Button onClick={show('compare')}>Compare</Button>
      <Button onClick={show('scenario')}>Scenario text</Button>
    </header>
  );
}
