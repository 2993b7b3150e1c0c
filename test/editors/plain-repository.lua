-- Edits a Cursor rule in a repository that has no manifest, and prints what it saw as JSON.
local seen = {}

local function wait_for(what, holds)
  assert(vim.wait(30000, holds, 10), 'gave up waiting for ' .. what)
end

vim.cmd.edit('.cursor/rules/web.mdc')
wait_for('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
seen.code = vim.diagnostic.get(0)[1].code

vim.fn.search('new.ts')
vim.lsp.buf.definition()
wait_for('the link', function() return vim.fn.expand('%:t') ~= 'web.mdc' end)
seen.opened = vim.fn.expand('%:.')

io.stdout:write(vim.json.encode(seen))
