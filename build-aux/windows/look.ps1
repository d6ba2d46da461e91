# Gathers what only Windows itself can show, for a person to read. It changes the machine: use a throwaway one.
param([Parameter(Mandatory)][string]$Installer, [Parameter(Mandatory)][string]$Reports)
$ErrorActionPreference = 'Continue'
$Reports = New-Item -ItemType Directory -Force $Reports
$bin = "$env:ProgramFiles\OpenCL Setup\bin"
Start-Process -Wait $Installer /S

$password = ConvertTo-SecureString "Aa1!$(New-Guid)" -AsPlainText -Force
New-LocalUser standard -Password $password | Add-LocalGroupMember Users
Start-Process -Wait "$bin\opencl-setup.exe" 'check --json' -Credential ([pscredential]::new('standard', $password)) `
    -LoadUserProfile -WorkingDirectory $bin -RedirectStandardOutput "$Reports\standard-user.json"

winget install 9NQPSL29BFFF --source msstore --accept-package-agreements --accept-source-agreements
& "$bin\opencl-setup.exe" check --json > "$Reports\with-pack.json"

$wizard = Start-Process -PassThru "$bin\opencl-setup-wizard.exe"
Start-Sleep 30
Add-Type -AssemblyName System.Drawing, System.Windows.Forms
$screen = [Windows.Forms.Screen]::PrimaryScreen.Bounds
$picture = [Drawing.Bitmap]::new($screen.Width, $screen.Height)
[Drawing.Graphics]::FromImage($picture).CopyFromScreen(0, 0, 0, 0, $screen.Size)
$picture.Save("$Reports\wizard.png")
if ($wizard.HasExited) { throw "The wizard ended with $($wizard.ExitCode)" }
Stop-Process $wizard
exit 0
