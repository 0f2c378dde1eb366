import { beforeAll, expect, test } from 'vitest';
import cases from '../fixtures/cases/skills.json';
import { failure } from './support/driver.ts';
import { useExtension } from './support/extension.ts';

const extension = useExtension();
let skills;
beforeAll(async () => {
  skills = await extension.driver('app');
});

test.each(cases)('$id: $about', async ({ skillMd, scripts, call, expect: expected }) => {
  const play = async () => {
    const { name } = await skills.install(skillMd, scripts);
    return { record: await skills.get(name), result: call && (await skills.call(name, call.script, call.params)) };
  };

  if (expected.error) {
    const error = await failure(play());
    expect(error.code).toBeDefined();
    expect(error.message.toLowerCase()).toContain(expected.error);
  } else {
    const { record, result } = await play();
    expect(record).toMatchObject(expected.record ?? {});
    expect(result).toEqual(expected.result);
  }
});
