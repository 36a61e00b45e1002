-- Repairs, renames and formats a spec with Neovim's own commands, and saves it.

---@param what string
---@param condition fun(): boolean
local function await(what, condition)
  assert(vim.wait(60000, condition), "never got " .. what)
end

vim.fn.writefile({
  'states "😀",sad',
  "kernel K {",
  '"😀"->sad:1',
  'sad->"😀":1',
  "}",
  "target π = uniform",
  'check π("😀") = 1/2',
}, "moods.chain")
vim.cmd.edit("moods.chain")

await("a diagnostic", function()
  return #vim.diagnostic.get(0) > 0
end)
local slip = vim.diagnostic.get(0)[1]
assert(slip.code == "single-equals", slip.message)
assert(slip.lnum == 6 and slip.col == #'check π("😀") ', "the diagnostic is misplaced")

vim.api.nvim_win_set_cursor(0, { slip.lnum + 1, slip.col })
vim.lsp.buf.code_action({ apply = true })
await("a verdict", function()
  local hints = vim.lsp.inlay_hint.get({ bufnr = 0 })
  return #hints == 1 and hints[1].inlay_hint.label == "✓ proved" and #vim.diagnostic.get(0) == 0
end)

vim.api.nvim_win_set_cursor(0, { 4, 0 })
vim.lsp.buf.rename("calm")
await("a rename", function()
  return vim.fn.search("sad", "nw") == 0
end)

vim.lsp.buf.format({ timeout_ms = 60000 })
vim.cmd.write()
