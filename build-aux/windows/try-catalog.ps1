# Checks every link, hash and signer of the catalog. Then shows what the vendors' files import, and how their installers
# end where there is no GPU. It changes the machine: use a throwaway one.
param([Parameter(Mandatory)][string]$Installer)
$setup = "$env:ProgramFiles\OpenCL Setup\bin\opencl-setup.exe"
Start-Process -Wait $Installer /S
& $setup check-catalog
$verdict = $LASTEXITCODE

$catalog = Get-Content "$PSScriptRoot\..\..\data\catalog.json" | ConvertFrom-Json
foreach ($target in 'cpu', '8086:9a49', '1002:744c', '10de:2684') { & $setup download --for $target --dir vendors }
foreach ($download in $catalog.products.download | Where-Object format -eq installer) {
    $file = "vendors\$(Split-Path -Leaf $download.files[0].url)"
    if (-not (Test-Path $file)) { continue }
    $run = Start-Process -PassThru $file ($download.arguments -replace '{log}', "$PWD\installer.log")
    $code = if ($run.WaitForExit(20 * 60 * 1000)) { $run.ExitCode } else { 'nothing after 20 minutes' }
    "${file}: $((Get-FileHash $file).Hash), $((Get-AuthenticodeSignature $file).SignerCertificate.Subject), ends with $code"
}
Get-Content installer.log -ErrorAction Ignore

$dumpbin = & "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer\vswhere.exe" -find '**\Hostx64\x64\dumpbin.exe'
Get-ChildItem vendors\*.zip | Expand-Archive -DestinationPath unpacked -Force
Get-ChildItem unpacked -Recurse -Include OpenCL.dll, intelocl64.dll, tbb12.dll |
    ForEach-Object { & @($dumpbin)[0] /nologo /dependents $_ }
exit $verdict
