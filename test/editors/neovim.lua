-- Works through one editing session with Neovim's own commands, and prints what it saw as JSON.
local seen = {}

local function wait_for(what, holds)
  assert(vim.wait(30000, holds, 10), 'gave up waiting for ' .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

vim.cmd.edit('sources/identity.md')
wait_for('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

vim.cmd('normal! A 😀 Ask {{PRODCT}}.')
wait_for('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
local typo = vim.diagnostic.get(0)[1]
seen.typo = { code = typo.code, text = line(1):sub(typo.col + 1, typo.end_col), isUnsaved = vim.bo.modified }

vim.fn.search('PRODCT')
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == 'Change to PRODUCT' end })
wait_for('the fix', function() return #vim.diagnostic.get(0) == 0 end)
seen.fixed = line(1)

-- Completion needs Insert mode, which lasts only while Neovim waits for keys. So a timer types the rest.
vim.o.completeopt = 'menuone,noinsert'
local timer = vim.uv.new_timer()
timer:start(10, 10, vim.schedule_wrap(function()
  if vim.fn.pumvisible() == 0 or timer:is_closing() then return end
  timer:close()
  vim.api.nvim_input('<C-y>.<Esc>')
end))
vim.api.nvim_feedkeys(vim.keycode('oWork on {{TIC<C-x><C-o>'), 'tx!', false)
seen.completed = line(2)

vim.fn.search('TICKET', 'b')
vim.lsp.buf.definition()
wait_for('the definition', function() return vim.fn.expand('%:t') == 'prompts.config.yaml' end)
seen.definition = { line = vim.fn.line('.'), word = vim.fn.expand('<cword>') }

wait_for('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.fn.search('has_git')
vim.lsp.buf.rename('in_repo')
wait_for('the rename', function() return vim.fn.search('has_git', 'nw') == 0 end)

vim.cmd('silent wall')

vim.cmd.edit('sources/task.j2')
wait_for('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.cmd('normal! A {{ TICKET | trmi }}')
wait_for('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
seen.template = vim.diagnostic.get(0)[1].message
vim.cmd('edit!')
io.stdout:write(vim.json.encode(seen))
