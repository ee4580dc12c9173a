Register-ArgumentCompleter -Native -CommandName ctx -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    # The words are passed as text, so that nothing in the typed line is run.
    $words = @()
    $last = $wordToComplete
    foreach ($element in $commandAst.CommandElements) {
        $text = $element.Extent.Text
        if ($element -is [System.Management.Automation.Language.StringConstantExpressionAst]) { $text = $element.Value }
        if ($element.Extent.EndOffset -lt $cursorPosition) { $words += $text }
        elseif ($element.Extent.EndOffset -eq $cursorPosition) { $last = $text }
    }
    # Windows PowerShell drops an empty argument unless it is spelt so, and later versions are told to do the same.
    $PSNativeCommandArgumentPassing = 'Legacy'
    if ($last) { $words += $last } else { $words += '""' }

    $before = $env:CTX_COMPLETE
    $env:CTX_COMPLETE = 'powershell'
    try { $offers = & ctx '--' @words } finally { $env:CTX_COMPLETE = $before }

    foreach ($offer in $offers) {
        $value, $help = $offer -split "`t", 2
        if (-not $help) { $help = $value }
        $typed = $value
        if ($value -match '[^\w./\\:=~-]') {
            $typed = "'" + [System.Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($value) + "'"
        }
        [System.Management.Automation.CompletionResult]::new($typed, $value, 'ParameterValue', $help)
    }
}
