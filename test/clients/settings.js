// What makes each client talk to the mock model, and to nothing else.
import { MODEL_HOST, MODEL_URL } from './mock-model.js';

export const CLAUDE_CODE = {
  ANTHROPIC_API_KEY: 'dummy',
  ANTHROPIC_BASE_URL: MODEL_HOST,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
};

export const CODEX_FLAGS = [
  'analytics.enabled=false',
  'check_for_update_on_startup=false',
  'features.plugins=false',
  'features.apps=false',
  'model_provider="mock"',
  `model_providers.mock={name="mock",base_url="${MODEL_URL}",wire_api="responses"}`,
].flatMap((setting) => ['--config', setting]);

export const codexHome = (trusted) => ({
  '.codex/config.toml': `[projects.${JSON.stringify(trusted)}]\ntrust_level = "trusted"\n`,
});

export const COPILOT = {
  COPILOT_OFFLINE: 'true',
  COPILOT_PROVIDER_BASE_URL: MODEL_URL,
  COPILOT_PROVIDER_API_KEY: 'dummy',
  COPILOT_MODEL: 'mock',
  COPILOT_AUTO_UPDATE: 'false',
};

export const GEMINI = {
  GEMINI_API_KEY: 'dummy',
  GOOGLE_GEMINI_BASE_URL: MODEL_HOST,
  GEMINI_CLI_TRUST_WORKSPACE: 'true',
  GEMINI_CLI_NO_RELAUNCH: 'true',
};

export const GEMINI_HOME = {
  '.gemini/settings.json': JSON.stringify({
    security: { auth: { selectedType: 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  }),
};

export const KIMI_CODE = {
  KIMI_DISABLE_TELEMETRY: '1',
  KIMI_CODE_NO_AUTO_UPDATE: '1',
  KIMI_MODEL_NAME: 'mock',
  KIMI_MODEL_API_KEY: 'dummy',
  KIMI_MODEL_PROVIDER_TYPE: 'openai',
  KIMI_MODEL_BASE_URL: MODEL_URL,
};

export const OPENCODE = {
  OPENCODE_PURE: '1',
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
};

const mockProvider = {
  npm: '@ai-sdk/openai-compatible',
  options: { baseURL: MODEL_URL, apiKey: 'dummy' },
  models: { mock: {} },
};

export const OPENCODE_HOME = {
  '.config/opencode/opencode.json': JSON.stringify({ model: 'mock/mock', provider: { mock: mockProvider } }),
};
