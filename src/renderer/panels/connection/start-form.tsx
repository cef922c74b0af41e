import { useState, type ReactElement, type SyntheticEvent } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { BridgeStatus } from '../../../protocol/bridge.ts';
import { workbench } from '../../hooks/workbench.ts';
import { Banner, Button, Checkbox, Field, Input, Select } from '../../ui/index.ts';

const MODES = [
  { value: 'server', label: 'Listen for clients' },
  { value: 'relay', label: 'Join ROS 2' },
  { value: 'client', label: 'Join a rosbridge_server' },
] as const;

/** Runs the scenario in the editor with an outside controller in place of its own. */
export function StartForm(): ReactElement {
  const [scenario] = useState(() => workbench.draft.state.check?.scenario);
  const [mode, setMode] = useState<BridgeStatus['mode']>(
    scenario?.bridge.relay ? 'relay' : scenario?.bridge.connect ? 'client' : 'server',
  );
  const [port, setPort] = useState(String(scenario?.bridge.port ?? 9090));
  const [address, setAddress] = useState(scenario?.bridge.connect ?? '');
  const relay = scenario?.bridge.relay ?? 'localhost';
  const [lockstep, setLockstep] = useState(scenario?.delivery === 'lockstep');
  const [error, setError] = useState<string | null>(null);
  const [starting, setStarting] = useState(false);

  const start = async (event: SyntheticEvent): Promise<void> => {
    event.preventDefault();
    setError(null);
    setStarting(true);
    try {
      const ways = { server: { port: Number(port) }, relay: { relay }, client: { connect: address.trim() } };
      await workbench.launch.runLive(ways[mode], lockstep);
    } catch (failure) {
      setError(messageOf(failure));
    }
    setStarting(false);
  };

  return (
    <form className="stack connection-start" onSubmit={(event) => void start(event)}>
      <div className="row">
        <Select label="Connection" value={mode} options={MODES} onChange={setMode} width={180} />
        {mode === 'server' && (
          <Field label="Port">
            <Input type="number" required min={0} max={65_535} value={port} onChange={setPort} />
          </Field>
        )}
        {mode === 'client' && (
          <Field label="Address">
            <Input required placeholder="ws://localhost:9090" value={address} onChange={setAddress} />
          </Field>
        )}
        <Checkbox checked={lockstep} onChange={setLockstep}>
          Lockstep
        </Checkbox>
        <Button type="submit" variant="primary" disabled={starting}>
          Start live run
        </Button>
      </div>
      {(mode === 'client' || (mode === 'relay' && relay === 'network')) && (
        <Banner tone="warning">
          Never join a ROS graph that a real vehicle is on: your commands would drive both.
        </Banner>
      )}
      {error && <Banner tone="danger">{error}</Banner>}
    </form>
  );
}
