// This sample has never run in Unity. It is compiled and tested against a small mock of UnityEngine.
using UnityEngine;

namespace Fogd
{
    /// <summary>Put it on the player's character: it draws that character's fog, and may report its walk.</summary>
    public sealed class FogExplorer : MonoBehaviour
    {
        public string address = "ws://127.0.0.1:7461/";

        [Tooltip("For trying it out. A real game sets FogOptions.TokenProvider to ask its login service.")]
        public string token = "";

        public long character = 1;
        public string scene = "demo";

        [Tooltip("Needs a token with a report claim. Leave it off if the game server reports.")]
        public bool reportsPosition;

        [Tooltip("Its main texture is set to the fog: clear where visible, dim where explored.")]
        public Material fogMaterial;

        [Tooltip("Optional. Its main texture is set to the smoke that the character can see.")]
        public Material smokeMaterial;

        public string smokeLayer = "smoke";

        public float fadeSeconds = 0.5f;

        private const double ReportEverySeconds = 0.25;

        private FogClient client;
        private FogOfWarMap map;
        private FogView view;
        private EffectTexture smoke;
        private double reportAt;

        private void OnEnable()
        {
            string stream = reportsPosition ? "player" : null;
            client = new FogClient(new FogOptions { Address = address, Token = token, Stream = stream });
            client.Ended += Debug.LogException;
            client.Disconnected += fault => Debug.LogWarning(fault.Message);
            client.Refused += OnRefused;
            map = client.Subscribe(character, scene);
            map.Ended += Debug.LogException;
            view = client.Watch(character, scene, withEffects: smokeMaterial != null);
            view.Ended += Debug.LogException;
            smoke = smokeMaterial != null ? new EffectTexture(view, map, smokeLayer) : null;
        }

        private void Update()
        {
            if (client == null)
            {
                return;
            }
            // Standing still is reported too, or the character would go quiet, and blind.
            if (reportsPosition && Time.unscaledTimeAsDouble >= reportAt && client.State != FogState.Ended)
            {
                reportAt = Time.unscaledTimeAsDouble + ReportEverySeconds;
                client.Report(scene, new FogSample(character, transform.position));
            }
            client.Poll();
            fogMaterial.mainTexture = map.GetTexture(fadeSeconds, view);
            if (smoke != null)
            {
                smokeMaterial.mainTexture = smoke.Draw();
            }
        }

        private void OnDisable()
        {
            map?.ReleaseTexture();
            smoke?.Dispose();
            client?.Dispose();
            client = null;
        }

        private void OnRefused(FogRefusal refusal)
        {
            Debug.LogWarning(refusal.Message);
            if (refusal.Place != null && refusal.Place.Scene == scene)
            {
                transform.position = refusal.Place.Position;
            }
        }
    }
}
