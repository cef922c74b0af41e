import { expect, test, vi } from 'vitest';
import { pausedWorkbench } from './workbench.fixture.ts';

test('an import shows how far it has come, and cancelling it keeps the inspection and shows no error', async () => {
  const { service, workbench } = await pausedWorkbench();
  const [inspection, cancel] = [{ streams: [{ name: 'rows', count: 2 }] }, vi.fn()];
  Object.assign(service.handlers, {
    'logs.inspect': () => ({ result: inspection }),
    'logs.import': () => expect.unreachable('aborted'),
    'logs.cancel': cancel,
  });
  void workbench.log.open({ token: 'a.csv' });
  service.notify('log-percent', 40);
  await service.deliver();
  expect(workbench.log.state).toMatchObject({ busy: true, percent: 40 });
  await service.settleAllBut('logs.import');
  expect(workbench.log.state).toMatchObject({ busy: true, percent: null, inspection });

  void workbench.log.cancel();
  service.notify('log-percent', 7);
  await service.settle();
  expect(cancel).toHaveBeenCalledOnce();
  expect(workbench.log.state).toMatchObject({ busy: false, percent: null, inspection, imported: null, error: null });
});
