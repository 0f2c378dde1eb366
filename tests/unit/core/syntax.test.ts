import { expect, test } from 'vitest';
import { assertSyntax } from '../../../src/core/syntax.ts';

const check =
  (code, kind = 'body') =>
  () =>
    assertSyntax('a.js', code, kind);

test('a body may await and return, and a library may not', () => {
  expect(check('await 1; return 2')).not.toThrow();
  expect(check('\nreturn 2', 'library')).toThrow('a.js:2: Syntax error');
});

test('a repeated declaration is an error', () => {
  expect(check('let a;\nlet a;')).toThrow('a.js:2');
});

test('generated code is checked to its end', () => {
  const declarations = Array.from({ length: 100_000 }, (_, n) => `const v${n} = 1;\n`).join('');
  expect(check(`${declarations}(`)).toThrow('a.js:100001');
});

test('a very long chain of operators is not an error', () => {
  expect(check(`return ''${" + 'x'".repeat(50_000)}`)).not.toThrow();
});
