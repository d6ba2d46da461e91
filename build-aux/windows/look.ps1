# Tries what needs Windows' own accounts, Store and desktop. It changes the machine: use a throwaway one.
param(
    [Parameter(Mandatory)][ValidateSet('standard-user', 'pack', 'wizard')][string]$Part,
    [Parameter(Mandatory)][string]$Dist,
    [Parameter(Mandatory)][string]$Reports
)
$ErrorActionPreference = 'Stop'
$Reports = New-Item -ItemType Directory -Force $Reports
$bin = "$env:ProgramFiles\OpenCL Setup\bin"

function Invoke-Checked {
    $program = $args[0]
    $arguments = @($args | Select-Object -Skip 1)
    & $program @arguments
    if ($LASTEXITCODE) { throw "$program ended with $LASTEXITCODE" }
}

function Test-StandardUser {
    Invoke-Checked "$bin\opencl-setup.exe" fix --yes
    Invoke-Checked reg add HKLM\SOFTWARE\Khronos\OpenCL\Vendors /v C:\gone\gone.dll /t REG_DWORD /d 0 /f
    $name = "Zo$([char]0xEB) M$([char]0xFC)ller"
    # At most 14 characters, or net asks a question.
    $password = "Aa1!$((New-Guid).Guid.Substring(0, 8))"
    Invoke-Checked net user $name $password /add

    $shared = New-Item -ItemType Directory C:\look
    Invoke-Checked icacls $shared /grant '*S-1-5-32-545:(OI)(CI)M'
    Expand-Archive (Get-Item "$Dist\*-x64.zip") $shared
    Rename-Item (Get-Item "$shared\opencl-setup-*") $name
    Copy-Item "$PSScriptRoot\try-zip", "$PSScriptRoot\expect.sh", "$Dist\..\unit\starter.exe" $shared
    Set-Content "$shared\start" "PATH=/usr/bin:`$PATH; ./try-zip 'C:\look\$name' 'C:\look\starter.exe' reports >output.txt 2>&1" -NoNewline

    # Not Start-Process, which would give that user this account's variables.
    $start = [Diagnostics.ProcessStartInfo]::new("$env:ProgramFiles\Git\bin\bash.exe", 'start')
    $start.UserName = $name
    $start.PasswordInClearText = $password
    $start.LoadUserProfile = $true
    $start.WorkingDirectory = $shared
    $run = [Diagnostics.Process]::Start($start)
    $run.WaitForExit()
    Get-Content "$shared\output.txt"
    Copy-Item -Recurse "$shared\reports" "$Reports\standard-user"
    if ($run.ExitCode) { throw "try-zip ended with $($run.ExitCode)" }
}

function Test-Pack {
    Invoke-Checked winget install 9NQPSL29BFFF --source msstore --accept-package-agreements --accept-source-agreements
    & "$bin\opencl-setup.exe" check --json --verbose > "$Reports\with-pack.json" 2> "$Reports\with-pack.log"
    $runtimes = (Get-Content -Raw "$Reports\with-pack.json" | ConvertFrom-Json).facts.runtimes
    if (-not ($runtimes | Where-Object path -like '*OpenCLOn12.dll')) { throw 'The report has no Compatibility Pack' }
}

function Test-Wizard {
    $wizard = Start-Process -PassThru "$bin\opencl-setup-wizard.exe"
    $deadline = (Get-Date).AddMinutes(3)
    while (-not $wizard.HasExited -and $wizard.MainWindowTitle -notmatch '^(Verify|Review):' -and (Get-Date) -lt $deadline) {
        Start-Sleep 2
        $wizard.Refresh()
    }
    Add-Type -AssemblyName System.Drawing, System.Windows.Forms
    $screen = [Windows.Forms.Screen]::PrimaryScreen.Bounds
    $picture = [Drawing.Bitmap]::new($screen.Width, $screen.Height)
    [Drawing.Graphics]::FromImage($picture).CopyFromScreen(0, 0, 0, 0, $screen.Size)
    $picture.Save("$Reports\wizard.png")
    if ($wizard.HasExited) { throw "The wizard ended with $($wizard.ExitCode)" }
    if ($wizard.MainWindowTitle -notmatch '^(Verify|Review):') { throw "The wizard stayed at: $($wizard.MainWindowTitle)" }
    Stop-Process $wizard
}

if (-not (Test-Path "$bin\opencl-setup.exe")) { Start-Process -Wait (Get-Item "$Dist\*-x64.exe") /S }
switch ($Part) {
    'standard-user' { Test-StandardUser }
    'pack' { Test-Pack }
    'wizard' { Test-Wizard }
}
exit 0
