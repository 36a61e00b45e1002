-- chaincheck for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.

vim.filetype.add({ extension = { chain = "chain" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "chain",
  command = [[setlocal commentstring=#\ %s comments=:##,:# expandtab shiftwidth=2]],
})

vim.lsp.config("chaincheck", {
  cmd = { "chaincheck", "lsp" },
  filetypes = { "chain" },
  ---@param buffer integer
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("chaincheck")
