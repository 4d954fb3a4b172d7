//! Every shader translates for every API, including those that cannot be run here.

use dicewalk::internal::{Home, Shader, known_answers_shader, monopoly_shader, scattered, yut_shader};
use dicewalk::{Board, YutRules};
use naga::back::{glsl, hlsl, msl};

use crate::translate::{specialise, spirv};

fn translates(shader: &Shader) {
    for &entry_point in shader.entry_points {
        let (module, info) = specialise(shader, entry_point);
        assert_eq!(spirv(&module, &info)[0], 0x0723_0203, "the SPIR-V magic number");

        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        let (metal, translation) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.contains("kernel void") && translation.entry_point_names.iter().all(Result::is_ok));

        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        let translation = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(text.contains("[numthreads(") && translation.entry_point_names.iter().all(Result::is_ok));

        let (mut text, options) = (String::new(), glsl::Options::default());
        let pipeline = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Compute,
            entry_point: entry_point.into(),
            multiview: None,
        };
        glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default()).unwrap().write().unwrap();
        assert!(text.contains("local_size_x"));
    }
}

#[test]
fn every_shader_translates_to_spirv_msl_hlsl_and_glsl() {
    for mut board in [Board::load("us").unwrap(), scattered(1, 256, &[64; 4]).unwrap()] {
        for (decks, home) in [("shuffled", Home::Workgroup), ("fixed", Home::Uniform), ("random", Home::Storage)] {
            board.set_rule("decks", decks).unwrap();
            translates(&monopoly_shader(&board, home));
        }
    }
    translates(&yut_shader(YutRules::default(), false));
    translates(&yut_shader(YutRules::default(), true));
    translates(&known_answers_shader());
}
