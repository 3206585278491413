import js from '@eslint/js';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import { fileURLToPath } from 'node:url';
import ts from 'typescript-eslint';

/** The folders of the bridge, and the others that each may import. */
const layers = {
  protocol: [],
  system: ['protocol'],
  platform: ['protocol', 'system'],
  numerics: ['protocol'],
  operations: ['protocol', 'numerics'],
  messages: ['protocol', 'operations'],
  devices: ['protocol', 'system', 'platform'],
  monitor: ['protocol', 'system', 'platform', 'devices'],
  backends: [
    'protocol',
    'system',
    'platform',
    'numerics',
    'operations',
    'devices'
  ],
  worker: [
    'protocol',
    'system',
    'platform',
    'numerics',
    'operations',
    'messages',
    'backends'
  ],
  bridge: [
    'protocol',
    'system',
    'platform',
    'operations',
    'messages',
    'devices',
    'monitor',
    'backends',
    'failures/catalogue'
  ],
  'failures/catalogue': ['protocol'],
  'failures/logs': ['protocol', 'failures/catalogue'],
  'failures/matrix': ['protocol', 'numerics', 'backends', 'failures/catalogue'],
  'failures/calls': [
    'protocol',
    'numerics',
    'failures/catalogue',
    'failures/matrix'
  ],
  'failures/evidence': [
    'failures/calls',
    'protocol',
    'system',
    'platform',
    'devices',
    'failures/catalogue',
    'failures/matrix'
  ]
};

const native = {
  group: ['koffi', '**/platform/native'],
  message: 'Only workers load native code.'
};
const manifestsOnly = {
  regex: 'backends/(?!manifests?$)',
  message: 'The bridge knows a back end only by its manifest.'
};
const loadsNothing = {
  regex: '^\\./(?!(.*/)?manifest$)',
  message: 'A manifest loads nothing.'
};
const oneSystem = {
  regex: 'platform/.*/',
  message: "Only platform/ knows which system's folder is in use."
};
const node = {
  group: ['node:*'],
  message: 'This code also runs in the browser.'
};

function restrict(files, allowed, ...more) {
  const others = [...Object.keys(layers), 'programs'].filter(
    name => !allowed.includes(name)
  );
  // A folder of failures/ reaches its siblings by their short names.
  const names = others.map(name =>
    name.replace(
      /^failures\//,
      files.includes('/failures/') ? '(failures/)?' : '$&'
    )
  );
  const layering = {
    regex: `(\\.\\./|kernel-bridge/src/)(${names.join('|')})(/|$)`,
    message: 'Imports point one way: see docs/architecture.md.'
  };
  return {
    files: [files],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [layering, oneSystem, ...more] }
      ]
    }
  };
}

export default defineConfig(
  includeIgnoreFile(fileURLToPath(new URL('.gitignore', import.meta.url))),
  js.configs.recommended,
  ts.configs.recommended,
  {
    rules: {
      curly: 'error',
      eqeqeq: 'error'
    }
  },
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.{ts,tsx}', 'kernel-bridge/{,gpu-kit/}src/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // JupyterLab's convention: a class's options live in its namespace.
      '@typescript-eslint/no-namespace': 'off',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/naming-convention': [
        'error',
        { selector: 'interface', format: ['PascalCase'], prefix: ['I'] }
      ]
    }
  },
  { files: ['src/**/*.tsx'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['kernel-bridge/src/**'],
    // The catalogue reads messages from any system.
    ignores: ['kernel-bridge/src/{platform,failures/catalogue}/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...['Literal[raw', 'TemplateElement[value.raw'].map(start => ({
          selector: `${start}=/\\u002F(proc|sys|dev|etc|usr)\\b|\\.so\\b|LD_LIBRARY/]`,
          message: 'What knows Linux belongs in platform/.'
        }))
      ]
    }
  },
  restrict('src/**', ['protocol', 'failures/catalogue'], native, node),
  Object.entries(layers).map(([name, allowed]) =>
    restrict(
      `kernel-bridge/src/${name}/**`,
      [name, ...allowed],
      ...(['backends', 'platform', 'system', 'worker'].includes(name)
        ? []
        : [native]),
      ...(name === 'bridge' ? [manifestsOnly] : []),
      ...(['protocol', 'failures/catalogue'].includes(name) ? [node] : [])
    )
  ),
  restrict(
    'kernel-bridge/src/backends/**/manifest{,s}.ts',
    ['protocol', 'platform', 'operations'],
    native,
    loadsNothing
  )
);
